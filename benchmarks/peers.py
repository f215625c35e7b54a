"""Other detectors, each used as its own documentation says, in a process of its own.

    python benchmarks/peers.py NAME TEXTS.jsonl    prints a score a line, higher for machine
    python benchmarks/peers.py NAME                prints the version

The peers' environment runs this file, so at its top it imports the standard library alone.
"""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

ROBERTA = "openai-community/roberta-base-openai-detector"
OBSERVER, PERFORMER = "HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-135M-Instruct"


def is_it_slop(texts):
    """Batches of 256 are faster than smaller ones, or than all at once, and match its command."""
    from is_it_slop import is_this_slop_batch

    for start in range(0, len(texts), 256):
        yield from (one.ai_probability for one in is_this_slop_batch(texts[start : start + 256]))


def zippy(texts):
    """As its command does: with LZMA, in chunks."""
    from zippy.zippy import Zippy

    for side, confidence in map(Zippy().run_on_text_chunked, texts):
        yield confidence if side == "AI" else -confidence


def lmscan(texts):
    from lmscan import scan

    return (scan(text).ai_probability for text in texts)


def roberta(texts):
    """On the first 512 tokens, and as log-odds: rounded probabilities would tie at the top."""
    from transformers import pipeline

    classify = pipeline("text-classification", ROBERTA, device="cpu")
    for text in texts:
        classes = classify(text, truncation=True, top_k=None, function_to_apply="none")
        logits = {one["label"]: one["score"] for one in classes}
        yield logits["Fake"] - logits["Real"]


class FastDetectGPT:
    """The plain way: two models in float32, a text at a time, holding all its logits."""

    def __init__(self):
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(OBSERVER)
        self.observer, self.performer = (
            AutoModelForCausalLM.from_pretrained(name, dtype="float32")
            for name in (OBSERVER, PERFORMER)
        )

    def __call__(self, text):
        import torch

        tokens = self.tokenizer(text, truncation=True, return_tensors="pt").input_ids
        with torch.inference_mode():
            drawn = self.observer(tokens, use_cache=False).logits[0, :-1].softmax(-1)
            log_p = self.performer(tokens, use_cache=False).logits[0, :-1].log_softmax(-1)
            mean = (drawn * log_p).sum(-1)
            variance = (drawn * log_p.square()).sum(-1) - mean.square()
            actual = log_p.gather(-1, tokens[0, 1:, None])
            return ((actual.sum() - mean.sum()) / variance.sum().sqrt()).item()


@dataclass(frozen=True)
class Peer:
    score: Callable[[list[str]], Iterable[float]]
    slow: bool = False
    models: tuple[str, ...] = ()
    """Its models on the hub. Such a peer runs on whowrote's own `transformers` extra; any other
    is the package of its name."""


PEERS = {
    "is-it-slop": Peer(is_it_slop),
    "lmscan": Peer(lmscan, slow=True),
    "thinkst-zippy": Peer(zippy),
    "roberta-base-openai-detector": Peer(roberta, slow=True, models=(ROBERTA,)),
    "fast-detectgpt": Peer(
        lambda texts: map(FastDetectGPT(), texts), slow=True, models=(OBSERVER, PERFORMER)
    ),
}


def command(name, texts=None, python=sys.executable):
    """The command line that scores a JSONL file, or without one prints the peer's version.

    `python` is the interpreter that has the peers' packages.
    """
    interpreter = sys.executable if PEERS[name].models else str(python)
    return [interpreter, __file__, name, *([str(texts)] if texts else [])]


def version(name):
    if not PEERS[name].models:
        return metadata.version(name)
    from whowrote.pretrained import Pretrained

    return "+".join(Pretrained.find(model).revision[:7] for model in PEERS[name].models)


def main(name, texts=None):
    if texts is None:
        print(version(name))
        return
    with Path(texts).open(encoding="utf-8") as lines:
        scores = PEERS[name].score([json.loads(line)["text"] for line in lines])
    for score in scores:
        print(score, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
