import sqlite3
from contextlib import closing

import pytest

from whowrote.collect import collect_answers
from whowrote.errors import WhowroteError


class Parrot:
    name, jobs = "parrot", 1

    def __init__(self, **settings):
        self.settings = {"model": "parrot", **settings}
        self.asked = []

    def reply(self, messages):
        self.asked.append(messages[-1]["content"])
        return f"«{self.asked[-1]}»"


@pytest.fixture
def collect(questions, out):
    return lambda model=None, inputs=questions, output=out, **options: collect_answers(
        inputs, output, model or Parrot(), progress=False, **options
    )


def test_a_killed_process_resumes_without_loss_or_repeats(chat, cli, killed, questions, out, rows):
    command = ("answers", questions, "-o", out, "--model", "m", "--endpoint", chat.url)
    killed(chat, 4, *command)
    assert len(rows()) == 3
    assert cli(*command).exit_code == 0
    assert [row["group"] for row in rows()] == [f"g{n}" for n in range(6)]
    assert len(chat.requests) == 7


def test_a_file_torn_anywhere_is_completed(collect, out):
    collect(limit=2)
    whole = out.read_bytes()
    line = whole.index(b"\n")
    in_a_character = whole.index("«".encode()) + 1
    for size in {*range(0, len(whole), 23), 1, in_a_character, line, line + 1, len(whole) - 1}:
        out.write_bytes(whole[:size])
        collect(limit=2)
        assert out.read_bytes() == whole


def test_the_output_alone_is_enough_to_resume(collect, out):
    collect(limit=2)
    moved = out.rename(out.with_name("moved.jsonl"))
    model = Parrot()
    assert collect(model, output=moved).rows == 6
    assert len(model.asked) == 4


def test_a_file_of_the_first_release_resumes(collect, out):
    out.write_text('{"collection": "2b40e4f70b1e3241", "id": "604a8072e7aa9fde", "group": "g0"}\n')
    assert collect(Parrot(setting_added_later=None)).added == 5


def test_other_settings_are_named_and_refused(collect, out):
    collect(limit=2)
    out.write_bytes(before := out.read_bytes()[:-9])
    with pytest.raises(WhowroteError, match=r"other settings \(system, temperature\)"):
        collect(Parrot(temperature=1), system="Be brief.")
    assert out.read_bytes() == before
    assert collect().rows == 6


def test_the_input_may_grow_but_not_be_swapped(collect, questions, table):
    collect()
    other = table([{"prompt": "Something else?", "group": "g0"}])
    with pytest.raises(WhowroteError, match="not in this input"):
        collect(inputs=other)
    assert collect(inputs=[other, questions]).added == 1


@pytest.mark.parametrize("used_before", [False, True])
@pytest.mark.parametrize(
    "content", [b"notes", b'{"text": "mine"}\n', b'{"text": "mi', b"\xff\xfe\x00", b"[1]\n"]
)
def test_a_foreign_file_is_left_alone(collect, out, content, used_before):
    if used_before:
        collect()
    out.write_bytes(content)
    with pytest.raises(WhowroteError, match="left as it is"):
        collect()
    assert out.read_bytes() == content
    assert out.with_name("out.jsonl.progress").exists() == used_before


@pytest.mark.parametrize("is_database", [False, True])
def test_a_foreign_progress_file_is_left_alone(collect, out, is_database):
    path = out.with_name("out.jsonl.progress")
    if is_database:
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE notes (name, value)")
    else:
        path.write_text("My own notes.")
    before = path.read_bytes()
    with pytest.raises(WhowroteError, match="progress"):
        collect()
    assert path.read_bytes() == before


def test_an_input_is_never_the_output(collect, questions):
    with pytest.raises(WhowroteError, match="is an input"):
        collect(output=questions)


def test_a_second_run_on_the_same_output_is_refused(collect):
    class Meddler(Parrot):
        def reply(self, messages):
            with pytest.raises(WhowroteError, match="another run"):
                collect()
            return "Yes."

    assert collect(Meddler()).rows == 6
