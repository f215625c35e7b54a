import gzip
import json
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from whowrote.collect import collect_variants
from whowrote.errors import WhowroteError

TEXT = " ".join(f"Line {n} has words{n} in 🙂 it." for n in range(10))


@pytest.fixture
def collect(table, out):
    def run(kind, reply, inputs=None):
        model = SimpleNamespace(name="m", jobs=1, settings={})
        model.reply = lambda messages: reply(messages[-1]["content"].split("\n\n", 1)[1])
        inputs = inputs or table([{"text": TEXT, "group": "g"}])
        return collect_variants(inputs, out, model, kind=kind, progress=False)

    return run


@pytest.mark.parametrize(
    ("kind", "original", "label"),
    [
        ("polished", "h", "human_polished"),
        ("continued", "h", "human_continued"),
        ("humanised", "m", "machine_humanized"),
    ],
)
def test_a_variant_is_made_from_its_class_alone(chat, cli, table, out, rows, kind, original, label):
    labels = {"h": "Human", "m": "machine", "p": "human_polished", "u": None}
    credit = {"author": "writer", "license": "CC BY-SA 4.0", "link": "https://site.example/a/1"}
    texts = table({"id": n, "text": TEXT, "label": labels[n], "group": n, **credit} for n in labels)
    chat.script[1] = chat.completion("Sure! Here is the new version:\n\nNew words.")
    cli("variants", texts, "--kind", kind, "-o", out, "--model", "m", "--endpoint", chat.url)
    [row] = rows()
    assert (row["label"], row["variant"], row["group"]) == (label, kind, original)
    assert row["original_id"] == original and credit.items() <= row.items()
    assert row["text"].endswith("New words.") and "Sure" not in row["text"]
    assert "{words}" not in chat.requests[0].json["messages"][0]["content"]


def test_a_compressed_table_keeps_its_labels(collect, tmp_path, rows):
    lines = [json.dumps({"text": TEXT, "label": n, "group": n}) for n in ("human", "machine")]
    (table := tmp_path / "texts.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    collect("polished", lambda text: "New words.", table)
    assert [row["group"] for row in rows()] == ["human"]


@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    gaps=st.lists(st.sampled_from([" ", ". ", "\n\n", "é🙂\u2028", "?\r\n"]), min_size=20),
    repeated=st.sampled_from([0, 3, 5, 1000]),
)
def test_the_span_is_exactly_what_the_model_added(collect, table, out, rows, gaps, repeated):
    out.unlink(missing_ok=True)
    text = "".join(f"w{n}{gap}" for n, gap in enumerate(gaps))

    def reply(opening):
        return " ".join([*(opening.split()[-repeated:] if repeated else []), "And 🙂\n\nso on."])

    collect("continued", reply, table([{"text": text, "group": "g"}]))
    [row] = rows()
    [[start, end]] = row["spans"]
    assert row["text"][start:end] == row["text"][start:] == "And 🙂\n\nso on."
    assert text.startswith(row["text"][: start - 1])
    assert 0.3 <= len(row["text"][:start].split()) / len(gaps) <= 0.7


@pytest.mark.parametrize(
    ("kind", "reply", "reason"),
    [
        ("polished", lambda text: text.replace(" ", "  "), "unchanged"),
        ("continued", lambda text: text, "empty"),
        ("continued", lambda text: f"As was said: {text} More.", "copying the opening"),
    ],
)
def test_a_reply_that_would_make_the_label_false_is_dropped(collect, kind, reply, reason):
    summary = collect(kind, reply)
    assert (summary.rows, summary.dropped) == (0, {reason: 1})


def test_a_short_text_is_not_sent_to_be_continued(collect, table):
    summary = collect("continued", pytest.fail, table([{"text": "Too short."}]))
    assert summary.dropped == {"under 20 words": 1}


def test_documents_are_stored_in_one_group_with_their_variants(collect, tmp_path, rows):
    (tmp_path / "a.txt").write_text("first essay")
    (tmp_path / "b.txt").write_text("second essay")
    collect("polished", str.title, tmp_path)
    assert collect("polished", pytest.fail, tmp_path).added == 0
    assert [(row["text"], row["label"], row["original_id"]) for row in rows()] == [
        ("first essay", "human", "a.txt"),
        ("First Essay", "human_polished", "a.txt"),
        ("second essay", "human", "b.txt"),
        ("Second Essay", "human_polished", "b.txt"),
    ]
    first, its_variant, second, _ = (row["group"] for row in rows())
    assert first == its_variant != second


def test_numeric_labels_are_not_guessed_at(collect, table):
    with pytest.raises(WhowroteError, match="labelled 'human'"):
        collect("polished", pytest.fail, table([{"text": TEXT, "label": 0}]))


def test_the_opening_ends_with_a_sentence(collect, table, rows):
    texts = [{"text": f"{n}\n\n{TEXT}", "group": "g"} for n in range(8)]
    collect("continued", lambda opening: "More.", table(texts))
    assert [row["text"][-9:] for row in rows()] == ["it. More."] * 8
