"""Real architectures at a tiny size, with random weights. Nothing is downloaded."""

import gc

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from toy_data import toy_rows

SPECIAL = ["<pad>", "<s>", "</s>"]
WIDTH = 16
POSITIONS = 64
_LAYERS = {"hidden_size": WIDTH, "num_attention_heads": 2, "intermediate_size": 32}
_ENCODER = {**_LAYERS, "num_hidden_layers": 4, "max_position_embeddings": POSITIONS}
_DECODER = {**_ENCODER, "num_hidden_layers": 1, "num_key_value_heads": 2, "initializer_range": 0.5}
_DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pooler_hidden_size": WIDTH,
}
# Architecture: its sizes, and the special tokens around a text.
_ARCHITECTURES = {
    "bert": (_ENCODER, "<s> $A </s>"),
    "roberta": (_ENCODER, "<s> $A </s>"),
    "deberta-v2": (_ENCODER | _DEBERTA_V3, "<s> $A </s>"),
    "xlnet": ({"d_model": WIDTH, "n_layer": 4, "n_head": 2, "d_inner": 32}, "$A </s> <s>"),
    "gpt2": (
        {"n_embd": WIDTH, "n_layer": 2, "n_head": 2, "n_positions": POSITIONS}
        | {"pad_token_id": None, "initializer_range": 0.3},
        "$A",
    ),
    "llama": (_DECODER, "<s> $A"),
    "gemma2": (_DECODER | {"head_dim": 8, "final_logit_softcapping": 2.0}, "<s> $A"),
}


@pytest.fixture(autouse=True)
def quick_collections():
    """The Trainer collects garbage at each start, which takes longer than a tiny model's fit."""
    gc.freeze()
    yield
    gc.unfreeze()


def tiny_tokenizer(frame, vocabulary_size=500):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=vocabulary_size,
        special_tokens=SPECIAL,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([row["text"] for row in toy_rows(10, "abc")], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=frame, special_tokens=[(token, SPECIAL.index(token)) for token in SPECIAL]
    )
    return tokenizer


def tiny_model(folder, architecture, *, causal=False, seed=0, vocabulary_size=500, **changes):
    """Write a model and its tokenizer into a folder, and return the folder's name."""
    sizes, frame = _ARCHITECTURES[architecture]
    tokenizer = tiny_tokenizer(frame, vocabulary_size)
    tokens = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    options = tokens | {"vocab_size": tokenizer.get_vocab_size()} | sizes | changes
    config = transformers.AutoConfig.for_model(architecture, **options)
    torch.manual_seed(seed)
    kind = transformers.AutoModelForCausalLM if causal else transformers.AutoModel
    kind.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return str(folder)
