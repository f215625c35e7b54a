import json
import random
import re
from dataclasses import replace

import pytest
from command import whowrote
from hypothesis import given, settings
from hypothesis import strategies as st

from whowrote.datasets import Dataset
from whowrote.errors import WhowroteError
from whowrote.evaluation import evaluate
from whowrote.evaluation.attacks import ATTACKS

# Each sentence has 16 words, 3 articles and a number.
TEXT = " ".join(
    ["We believe the committee will organize a different color for 1250 homes in the old town too."]
    * 40
)


def attacked(name, text=TEXT, seed=0):
    return ATTACKS[name](text, random.Random(seed))


def changed_words(name):
    pairs = zip(TEXT.split(), attacked(name).split(), strict=True)
    return [(before, after) for before, after in pairs if before != after]


def test_look_alikes_and_zero_width_spaces_go_everywhere():
    disguised = attacked("look-alikes")
    assert len(disguised) == len(TEXT)
    assert not re.search("[aceiopxy]", disguised)
    assert attacked("zero-width", "é b") == "é\u200b \u200bb\u200b"


def test_spaces_and_paragraph_breaks_leave_the_words_alone():
    assert changed_words("whitespace") == changed_words("paragraphs") == []
    assert len(attacked("whitespace")) - len(TEXT) == TEXT.count(" ") // 5
    assert attacked("paragraphs").count("too. \n\nWe") == 19


def test_the_attacks_on_words_have_their_strengths():
    swapped = changed_words("case-swaps")
    assert len(swapped) == 32
    assert all(after == before[0].swapcase() + before[1:] for before, after in swapped)
    assert len(changed_words("misspellings")) == 8
    assert [len(after) for _, after in changed_words("numbers") if after.isdigit()] == [4] * 20
    kept = attacked("articles").split(" ")
    assert len(TEXT.split()) - len(kept) == 60
    assert [word for word in kept if word not in ("a", "the")] == [
        word for word in TEXT.split() if word not in ("a", "the")
    ]


def test_british_spellings_keep_the_case_and_spare_look_alike_words():
    american = "Color, DEFENSE: we analyzed the organization's centers and traveled."
    british = "Colour, DEFENCE: we analysed the organisation's centres and travelled."
    assert attacked("british", american) == british
    shared = "Seize the prize; resize a citizen's laboratory, humorous parameter, iPhone."
    assert attacked("british", shared) == shared


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text() | st.text(" \n.aAtheİß1٣\ud800", max_size=200), st.integers(0, 9))
def test_any_text_can_be_attacked_and_the_seed_decides(text, seed):
    for name in ATTACKS:
        assert attacked(name, text, seed) == attacked(name, text, seed)


@pytest.fixture
def counting(toy, monkeypatch):
    """A model whose log-odds are a text's number of "zed the", and data for it."""
    model = toy.model([0])
    monkeypatch.setattr(
        type(model.method),
        "logits",
        lambda self, texts: (
            self.table[[0] * len(texts)] + [[0, text.count("zed the")] for text in texts]
        ),
    )
    # Human texts set the line at 1; four machine texts fall to it, or below the verdict's 2.
    counts = [(0, 1)] * 100 + [(0, 3), (1, 2), (2, 1), (2, 2), (4, 0), (0, 0)] + [(0, 5)]
    texts = [toy.text("seized the " * kept + "realized the " * lost) for kept, lost in counts]
    labels = ["human"] * 100 + ["machine"] * 6 + ["machine_humanized"]
    return Dataset.from_texts(texts, labels), model


def test_only_machine_texts_are_attacked_and_the_threshold_stays(counting):
    entry = evaluate(*counting, attacks=["british", "zero-width", "numbers"]).models[0]
    clean, british = entry.attacks["none"], entry.attacks["british"]
    assert clean["detection"] == entry.measures["labels"]["machine"]["detection"]
    assert (british["rows"], british["changed"]) == (6, 4)
    assert [of["detection"]["0.01"].value * 6 for of in (clean, british)] == pytest.approx([5, 3])
    assert [of["accused"].value * 6 for of in (clean, british)] == pytest.approx([5, 1])
    loss = british["detection_loss"]["0.01"]
    assert loss.low < loss.value == pytest.approx(2 / 6) and loss.value < loss.high
    assert british["accused_loss"].value == pytest.approx(4 / 6)
    for harmless, changed in [("zero-width", 6), ("numbers", 0)]:
        of = entry.attacks[harmless]
        assert (of["changed"], of["detection_loss"]["0.01"].value) == (changed, 0)
    assert entry.measures == evaluate(*counting).models[0].measures


def test_without_the_label_machine_all_but_humans_are_attacked(counting):
    data, model = counting
    data = replace(data, labels=[label.replace("machine", "gpt") for label in data.labels])
    assert evaluate(data, model, attacks="british").models[0].attacks["british"]["rows"] == 7


def test_a_texts_edits_depend_on_the_seed_and_not_on_other_rows(counting):
    data, model = counting

    def accused(rows, seed):
        found = evaluate(data.subset(rows), model, attacks="articles", resamples=0, seed=seed)
        return round(found.models[0].attacks["articles"]["accused"].value * len(rows))

    rows = [103, 104]
    together = [accused(rows, seed) for seed in range(8)]
    assert together == [sum(accused([row], seed) for row in rows) for seed in range(8)]
    assert len(set(together)) > 1


def test_every_format_shows_the_attacks(counting, toy):
    data, _ = counting
    rows = [{"text": t, "label": label} for t, label in zip(data.texts, data.labels, strict=True)]
    arguments = ("evaluate", toy.jsonl(rows), "--model", toy.saved([0]), "--attack", "all")
    text, page, record = (
        whowrote(*arguments, "--resamples", 0, "--format", name).stdout
        for name in ("text", "html", "json")
    )
    expected = ["4", "50.0%", "33.3", "16.7%", "66.7"]
    assert re.search("^british(.*)", text, re.MULTILINE)[1].split() == expected
    assert re.findall(">([^<]+)</td>", page.split(">british<")[1])[:5] == expected
    attacks = json.loads(record)["models"][0]["attacks"]
    assert list(attacks) == ["none", *ATTACKS]
    assert attacks["british"]["detection"]["0.01"]["value"] == 0.5
    offered = re.sub(r"-\s+", "-", whowrote("evaluate", "--help").stdout)
    assert all(name in offered for name in ATTACKS)


def test_refusals_name_the_cause(toys):
    two = toys.model([0, 0])
    for labels, model, attack, message in [
        (["human", "machine"], two, "paraphrase", "no attack 'paraphrase'.*look-alikes"),
        (["human", "human"], two, "all", "no machine texts"),
        ("ABC", toys.model([[0, 1, 0]] * 3, "ABC"), "all", "no human class"),
    ]:
        with pytest.raises(WhowroteError, match=message):
            evaluate(toys.data(labels), model, attacks=attack)
