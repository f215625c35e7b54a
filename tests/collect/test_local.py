import json
import shutil

import pytest

from whowrote.collect import LocalModel, collect_answers
from whowrote.errors import WhowroteError

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")

WORDS = ["<end>", "<unknown>", "a", "b", "c", "d", "e", "f"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unknown>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>")
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"n_embd": 8, "n_layer": 1, "n_head": 1, "n_positions": 40, "vocab_size": len(WORDS)}
    config = transformers.GPT2Config(**sizes, bos_token_id=0, eos_token_id=0)
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


def test_only_finished_replies_are_kept_and_a_resumed_run_is_the_same(
    tiny, cli, table, out, rows, tmp_path
):
    questions = table([{"prompt": "a " * words} for words in (*range(1, 21), 50)])
    options = ("--model", tiny, "--local", "--temperature", 1, "--max-tokens", 6)
    result = cli("answers", questions, "-o", out, *options)
    assert result.exit_code == 0
    assert "cut off" in result.stderr and "1 too long for the model" in result.stderr
    assert rows()
    for row in rows():
        assert row["generator"] == "tiny" and 0 < len(row["text"].split()) < 6

    again = tmp_path / "again.jsonl"
    cli("answers", questions, "-o", again, *options, "--limit", 7)
    cli("answers", questions, "-o", again, *options)
    assert again.read_bytes() == out.read_bytes()


def pickle_the_weights(folder):
    (folder / "model.safetensors").unlink()
    torch.save({}, folder / "pytorch_model.bin")


def ask_for_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (pickle_the_weights, "safetensors"),
        (ask_for_own_code, "custom code"),
        (lambda folder: (folder / "model.safetensors").write_text("cut"), "cannot load"),
        (lambda folder: (folder / "chat_template.jinja").unlink(), "no chat template"),
        (
            lambda folder: (folder / "chat_template.jinja").write_text(
                "{{ raise_exception('x') }}"
            ),
            "--system ''",
        ),
    ],
)
def test_an_unusable_model_is_one_clear_error(tiny, questions, out, tmp_path, spoil, cause):
    folder = shutil.copytree(tiny, tmp_path / "spoilt")
    spoil(folder)
    with pytest.raises(WhowroteError, match=cause):
        collect_answers(questions, out, LocalModel(folder))
    assert not (folder / "ran").exists()
