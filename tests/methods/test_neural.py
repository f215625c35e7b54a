import io
import json
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_data import THREE_CLASSES, toy_examples, toy_rows, toy_training

from whowrote.errors import WhowroteError
from whowrote.methods import method_class
from whowrote.model import Model

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
from tiny_models import POSITIONS, quick_collections, tiny_model  # noqa: E402, F401

PAIRS = [
    ("xlnet", "xlnet"),
    ("transformer", "roberta"),
    ("transformer", "gpt2"),
    ("deberta-fpn", "deberta-v2"),
    ("deberta-fpn", "xlnet"),
]
TEXTS = ["", "river", "The </s> <pad> año 🙂", *(row["text"] for row in toy_rows(1, words=150))]


def fit(name, backbone, training=None, **changes):
    kind = method_class(name)
    options = {"epochs": 1, "batch_size": 8, "learning_rate": 3e-3} | changes
    training = training or toy_training(4, THREE_CLASSES, words=10)
    return kind.fit(training, kind.Settings(backbone=str(backbone), **options))


def save(method, name, folder):
    Model(name="t", version="1", method_name=name, method=method, labels=THREE_CLASSES).save(folder)
    return folder


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return cache(lambda architecture: tiny_model(tmp_path_factory.mktemp("tiny"), architecture))


@pytest.fixture(scope="module")
def fitted(backbone):
    return cache(lambda name, architecture: fit(name, backbone(architecture)))


def test_the_defaults_are_the_papers():
    xlnet, fusion = method_class("xlnet").Settings(), method_class("deberta-fpn").Settings()
    assert (xlnet.max_tokens, xlnet.batch_size, xlnet.patience, xlnet.preprocess) == (512, 8, 3, 1)
    assert (fusion.batch_size, fusion.learning_rate, fusion.epochs) == (2, 1e-5, 3)
    assert "xlnet-base" in xlnet.backbone and "deberta-v3-large" in fusion.backbone


@pytest.mark.parametrize(("name", "architecture"), [PAIRS[0], PAIRS[3]])
def test_the_papers_architectures_learn_in_silence(backbone, name, architecture, capfd):
    folder = backbone(architecture)
    training = toy_training(48, words=5, noise=0)
    capfd.readouterr()
    method = fit(name, folder, training, epochs=4, learning_rate=5e-3)
    assert capfd.readouterr().out == ""
    unseen = toy_examples(20, seed=9, words=5, noise=0)
    assert np.mean(method.logits(unseen.texts).argmax(1) == unseen.labels) >= 0.85
    assert [row["epoch"] for row in training.epochs] == [1, 2, 3, 4]
    assert training.epochs[-1]["train_loss"] < training.epochs[0]["train_loss"]
    assert training.epochs[-1]["train_accuracy"] > 0.8


@pytest.mark.parametrize(("name", "architecture"), PAIRS)
def test_a_text_scores_the_same_alone_and_in_a_batch(fitted, name, architecture):
    method = fitted(name, architecture)
    together = method.logits(TEXTS)
    assert together.shape == (len(TEXTS), 3) and np.isfinite(together).all()
    assert np.array_equal(together, np.vstack([method.logits([text]) for text in TEXTS]))
    assert method.logits([]).shape == (0, 3)


@pytest.mark.parametrize(("name", "architecture"), PAIRS)
def test_padding_changes_nothing(fitted, name, architecture, monkeypatch):
    method = fitted(name, architecture)
    unpadded = method.logits(TEXTS)
    monkeypatch.setattr("whowrote.methods.neural.fine_tuned._WINDOWS_AT_ONCE", {"cpu": 4})
    np.testing.assert_allclose(method.logits(TEXTS), unpadded, atol=1e-5)


@settings(max_examples=20)
@given(st.integers(1, 6), st.integers(0, 3), st.integers(0, 3))
def test_the_fusion_head_is_blind_to_padding_on_either_side(fitted, length, before, after):
    head = fitted("deberta-fpn", "deberta-v2").network.head
    layers = torch.randn(2, 1, length, 16, generator=torch.Generator().manual_seed(length))
    mask = torch.ones(1, length)
    padded = torch.nn.functional.pad(layers, (0, 0, before, after), value=1e6)
    padded_mask = torch.nn.functional.pad(mask, (before, after))
    torch.testing.assert_close(head(padded, padded_mask), head(layers, mask))


def test_the_fusion_head_reads_layers_12_and_18_of_24(tmp_path):
    from whowrote.pretrained import Pretrained

    folder = tiny_model(tmp_path, "deberta-v2", num_hidden_layers=24, initializer_range=0.2)
    kind = method_class("deberta-fpn")
    network = kind.Network.start(Pretrained.find(folder), 6, kind.Settings()).eval()
    ids, mask = torch.tensor([[1, 40, 50, 2]]), torch.ones(1, 4, dtype=torch.long)
    whole = transformers.AutoModel.from_pretrained(folder)
    layers = whole(ids, mask, output_hidden_states=True).hidden_states
    torch.testing.assert_close(network(ids, mask), network.head([layers[12], layers[18]], mask))


def test_a_long_text_is_the_mean_of_windows_that_hold_all_of_it(fitted):
    method = fitted("transformer", "roberta")
    assert method.settings.max_tokens == POSITIONS - 1
    first, second = (word * (POSITIONS - 3) for word in (" the", " and"))
    halves = method.logits([first, second])
    assert not np.allclose(*halves, atol=1e-7, rtol=0)
    np.testing.assert_allclose(method.logits([first + second])[0], halves.mean(0), atol=1e-12)


@given(st.text("ab the ñ🙂", max_size=60))
def test_a_text_cut_into_blocks_has_the_same_tokens(fitted, text):
    subwords = fitted("transformer", "roberta").windows.subwords
    text = " ".join(word[:8] for word in text.split())
    whole = subwords.encode(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("whowrote.methods.subwords._BLOCK_CHARACTERS", 12)
        assert all(map(np.array_equal, subwords.encode(text), whole))


def test_a_special_token_in_a_text_is_text(fitted):
    assert fitted("transformer", "roberta").windows.subwords.encode("<s> </s> <pad>").ids.min() > 2


def test_the_preprocessing_is_a_switch(fitted):
    texts = ["The RIVER, 12 bridges!", "river bridges"]
    assert np.array_equal(*fitted("xlnet", "xlnet").logits(texts))
    assert not np.array_equal(*fitted("deberta-fpn", "xlnet").logits(texts))


@pytest.mark.parametrize(("name", "architecture"), PAIRS)
def test_a_saved_model_is_plain_data_and_stands_alone(backbone, name, architecture, tmp_path):
    source = shutil.copytree(backbone(architecture), tmp_path / "source")
    method = fit(name, source)
    folder = save(method, name, tmp_path / "saved").rename(tmp_path / "moved")
    shutil.rmtree(source)
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".safetensors"}
    assert np.array_equal(Model.load(folder).method.logits(TEXTS), method.logits(TEXTS))


def as_pickle(folder, content=None):
    from safetensors.torch import load_file

    weights = folder / "model.safetensors"
    torch.save(content or load_file(weights), folder / "pytorch_model.bin")
    weights.unlink()


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: shutil.rmtree(folder / "backbone"),
        lambda folder: as_pickle(folder / "backbone"),
        lambda folder: edit(folder / "backbone/config.json", num_hidden_layers=9),
        lambda folder: (folder / "tokenizer.json").write_text("{"),
        lambda folder: (folder / "head.safetensors").write_text("cut"),
    ],
)
def test_a_damaged_model_is_an_error(fitted, damage, tmp_path):
    damage(save(fitted("deberta-fpn", "deberta-v2"), "deberta-fpn", tmp_path))
    with pytest.raises(WhowroteError, match=r"^(cannot load|the model in).*$"):
        Model.load(tmp_path)


@pytest.mark.parametrize(
    ("name", "architecture", "file", "special"),
    [
        ("xlnet", "xlnet", "spiece.model", {"control_symbols": "<cls>,<sep>,<pad>,<mask>"}),
        (
            "deberta-fpn",
            "deberta-v2",
            "spm.model",
            {"pad_id": 0, "bos_id": 1, "eos_id": 2, "unk_id": 3}
            | {"pad_piece": "[PAD]", "bos_piece": "[CLS]", "eos_piece": "[SEP]"}
            | {"unk_piece": "[UNK]"},
        ),
    ],
)
def test_a_backbone_may_be_only_a_bin_and_a_sentencepiece_file(
    backbone, name, architecture, file, special, tmp_path
):
    import sentencepiece

    folder = shutil.copytree(backbone(architecture), tmp_path / "published")
    as_pickle(folder)
    for path in folder.glob("tokenizer*"):
        path.unlink()
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(row["text"] for row in toy_rows(10)),
        model_writer=pieces,
        vocab_size=90,
        minloglevel=2,
        num_threads=1,
        **special,
    )
    (folder / file).write_bytes(pieces.getvalue())
    method = fit(name, folder)
    subwords, sentence = method.windows.subwords, "They found the muddy river."
    original = sentencepiece.SentencePieceProcessor(model_proto=pieces.getvalue())
    assert subwords.encode(sentence).ids.tolist() == original.encode(sentence)
    assert len(subwords.prefix + subwords.suffix) == 2
    loaded = Model.load(save(method, name, tmp_path / "saved")).method
    assert np.array_equal(loaded.logits(TEXTS), method.logits(TEXTS))


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def ask_for_own_code(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    edit(folder / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (shutil.rmtree, "no such folder"),
        (ask_for_own_code, "custom code"),
        (lambda folder: as_pickle(folder, {"weight": Touch(folder / "ran")}), "cannot load"),
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "tokenizer"),
        (lambda folder: edit(folder / "config.json", intermediate_size=8), "no fitting"),
        (lambda folder: tiny_model(folder, "bert", vocab_size=50), "does not belong"),
    ],
)
def test_an_unusable_backbone_is_one_line_and_runs_nothing(backbone, spoil, cause, tmp_path):
    folder = shutil.copytree(backbone("bert"), tmp_path / "spoilt")
    spoil(folder)
    with pytest.raises(WhowroteError, match=cause) as caught:
        fit("transformer", folder)
    assert "\n" not in str(caught.value) and not (folder / "ran").exists()


def test_a_configuration_cannot_choose_a_kernel(backbone, tmp_path):
    folder = shutil.copytree(backbone("bert"), tmp_path / "kernel")
    edit(folder / "config.json", attn_implementation="no-such-kernel")
    loaded = fit("transformer", folder).network.backbone
    assert loaded.config._attn_implementation in ("sdpa", "eager")


def test_a_classifier_of_other_classes_serves_as_a_backbone(backbone, tmp_path):
    folder = shutil.copytree(backbone("bert"), tmp_path / "classifier")
    kind = transformers.AutoModelForSequenceClassification
    kind.from_pretrained(folder, num_labels=5).save_pretrained(folder)
    training = replace(toy_training(4, words=10), validation=None)
    assert fit("transformer", folder, training).logits(["river"]).shape == (1, 2)


@pytest.mark.parametrize(
    "bad",
    [{"epochs": 0}, {"batch_size": 1.5}, {"learning_rate": float("nan")}, {"kernel_size": 2}],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(WhowroteError, match=next(iter(bad))):
        method_class("deberta-fpn").Settings(**bad)


@pytest.mark.parametrize(("name", "architecture"), [PAIRS[0], PAIRS[3]])
def test_mixed_precision_gives_nearly_the_same_loss(backbone, name, architecture, monkeypatch):
    full, mixed = (toy_training(4, words=10) for _ in range(2))
    fit(name, backbone(architecture), full)
    monkeypatch.setattr("whowrote.methods.neural.trainer.has_bfloat16", lambda: True)
    fit(name, backbone(architecture), mixed)
    assert 0 < abs(full.epochs[0]["validation_loss"] - mixed.epochs[0]["validation_loss"]) < 0.05
