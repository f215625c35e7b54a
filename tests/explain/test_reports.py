import base64
import hashlib
import io
import random
import re
from collections import defaultdict
from dataclasses import replace
from html.parser import HTMLParser

import click
import pytest
from command import json_lines, whowrote
from toy_data import TELLING_WORDS, toy_rows, toy_text, write_csv

from whowrote.labels import KINDS
from whowrote.reports.explanation_html import write_report
from whowrote.reports.explanation_terminal import write_explanations
from whowrote.result import Span, Verdict

pytestmark = pytest.mark.usefixtures("toy_models")
MACHINE = toy_text(1, random.Random(3), noise=0.3)
HUMAN = toy_text(0, random.Random(4))
MARKUP = '<script>alert("x")</script> <img src=x> {{ 7*7 }} &amp; </div>'


class Page(HTMLParser):
    """The elements of a page, and the text inside each tag and each class."""

    def __init__(self, source):
        super().__init__()
        self.elements, self.texts, self._open = [], defaultdict(list), []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag not in ("meta", "link"):
            self._open.append(inside := [])
            for name in {tag, *("." + one for one in dict(attributes).get("class", "").split())}:
                self.texts[name].append(inside)

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        for inside in self._open:
            inside.append(data)

    def __getitem__(self, name):
        return ["".join(inside) for inside in self.texts[name]]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "a&<b>.txt").write_text(f"{MACHINE}\n\n{MARKUP}")
    (folder / "b.txt").write_text(HUMAN)
    (folder / "broken.pdf").write_text("%PDF-1.4 and no more")
    return folder


def test_the_report_of_one_text():
    run = whowrote("explain", "-", "--format", "html", input=MACHINE)
    page = Page(run.stdout)
    assert page["h2"] == ["Likely written by a language model", "What this report cannot show"]
    assert page[".text"] == [MACHINE]
    assert page[".m3"]
    assert all(re.search("|".join(TELLING_WORDS[1]), mark) for mark in page[".m3"])
    assert len(page[".bars"]) == 2
    assert "human texts of this length" in page[".standing"][0]
    assert "toy 7" in page["footer"][0]
    assert not page["table"]
    assert not re.search("proof|prove", run.stdout, re.IGNORECASE)


@pytest.mark.parametrize("command", ["scan", "explain"])
def test_the_report_of_a_folder(folder, tmp_path, command):
    run = whowrote(command, folder, "-o", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert run.exit_code == 1
    assert page["h1"] == ["3 texts"]
    assert "broken.pdf" in page[".unreadable"][0]
    assert "false flags by chance" in page[".overview"][0]
    assert page[".badge"] == ["machine", "human"] * 2
    links = {attributes["href"] for tag, attributes in page.elements if tag == "a"}
    assert links <= {f"#{attributes.get('id')}" for _, attributes in page.elements}


def test_users_text_stays_text_and_nothing_is_fetched(folder):
    page = Page(whowrote("scan", folder, "--format", "html").stdout)
    assert page[".text"][0].endswith(MARKUP)
    assert page["bdi"][1].endswith("a&<b>.txt")
    assert not any("src" in attributes for _, attributes in page.elements)
    assert not re.search(r"url\(|@import", page["style"][0])
    (script,) = page["script"]
    (policy,) = (found["content"] for _, found in page.elements if "http-equiv" in found)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert policy.startswith("default-src 'none';")
    assert f"script-src 'sha256-{digest}';" in policy


def test_machine_written_passages_are_set_apart(detectors):
    text = f"{HUMAN}\n\n{MACHINE} {HUMAN}"
    span = Span(len(HUMAN) + 2, len(HUMAN) + 2 + len(MACHINE), 0.9)
    explanation = replace(
        detectors["additive"].explain(text),
        verdict=Verdict.MIXED,
        spans=(span,),
        machine_share=0.34,
        kinds={kind: 0.4 if kind == "mixed" else 0.1 for kind in KINDS},
    )
    write_report([explanation] * 2, report := io.StringIO(), fpr=0.05)
    page = Page(report.getvalue())
    assert (page[".passage"][0], page[".text"][0]) == (MACHINE, HUMAN + MACHINE + HUMAN)
    assert "34% of the text" in page[".passages"][0]
    assert "34%" in page["td"]
    assert page[".bars"][2].strip().startswith("Passages by each50%")
    write_explanations([explanation], terminal := io.StringIO())
    ruled = " ".join(re.findall("│ (.*)", terminal.getvalue()))
    assert re.sub(r"\[[+-]|[+-]\]", "", ruled) == MACHINE


def test_a_scan_never_starts_sampling(detectors):
    (calls := detectors["opaque"].model.method.calls).clear()
    page = Page(whowrote("scan", "-", "--format=html", "--model=opaque", input=MACHINE).stdout)
    assert (len(calls), page["mark"], page[".text"]) == (1, [], [MACHINE])
    assert "whowrote explain" in page["footer"][0]


def test_too_many_texts_for_a_page_are_refused_before_any_work(detectors, tmp_path):
    table = write_csv(tmp_path / "rows.csv", toy_rows(1001, words=1))
    (calls := detectors["additive"].model.method.calls).clear()
    run = whowrote("scan", table, "-o", tmp_path / "report.html")
    assert (run.exit_code, calls, list(tmp_path.iterdir())) == (2, [], [table])
    assert "at most 2,000 texts" in run.stderr


def test_a_text_without_a_score_gets_no_marks(detectors):
    explanation = detectors["additive"].explain("pivotal 1234567 " * 60)
    assert (explanation.reason, Page(explanation._repr_html_())["mark"]) == ("not_prose", [])


def test_a_text_too_short_to_judge_shows_no_score(detectors):
    page = Page(detectors["additive"].explain("So pivotal and seamless.")._repr_html_())
    assert (page["h2"], page["dt"]) == (["Too short to judge"], ["Words"])


def test_hard_wrapped_paragraphs_flow_and_lists_do_not(detectors):
    line = "this line is long enough to have been wrapped by an editor"
    text = f"{line}\r\n{line}.\r\nShort\r\nlines"
    (shown,) = Page(detectors["additive"].explain(text)._repr_html_())[".text"]
    assert [part.split() for part in shown.split("\n")][1:] == [["Short"], ["lines"]]


def test_blue_stays_human_when_human_is_the_target(detectors):
    page = Page(detectors["three"].explain("a muddy day so pivotal", target="human")._repr_html_())
    assert page[".h3"] == ["muddy"]
    assert page["h3"][:2] == ["Likeliest classes", "Strongest towards human"]


def test_a_notebook_card_styles_only_itself(detectors):
    page = Page(detectors["additive"].explain(f"{MACHINE} {MARKUP}")._repr_html_())
    assert (page[".text"], page["script"]) == ([f"{MACHINE} {MARKUP}"], [])
    style = re.sub(r"/\*.*?\*/|@[^{]*\{", "", page["style"][0])
    selectors = [one for rule in re.findall(r"([^{}]+)\{", style) for one in rule.split(",")]
    assert selectors
    assert all(".whowrote" in selector for selector in selectors)


def test_jsonl_has_a_line_for_every_input(folder):
    run = whowrote("explain", folder, "--format=jsonl", "--include-text", "--unit=sentence")
    machine, human, broken = json_lines(run.stdout)
    first = human["attributions"][0]
    assert re.fullmatch(r"[^.!]+[.!]", human["text"][first["start"] : first["end"]])
    assert machine["output"] > 0 > human["output"]
    assert (run.exit_code, broken["attributions"], broken["output"]) == (1, [], None)


def test_options_reach_the_explanation(detectors):
    options = {"method": "shap", "target": "mixed", "samples": 40, "seed": 3}
    flags = [f"--{name}={value}" for name, value in options.items()]
    run = whowrote("explain", "-", "--model=three", "--format=jsonl", *flags, input=HUMAN)
    expected = detectors["three"].explain(HUMAN, **options).to_dict()
    assert json_lines(run.stdout)[0]["attributions"] == expected["attributions"]


def test_an_unknown_target_is_refused():
    run = whowrote("explain", "-", "--target", "alien", input=HUMAN)
    assert (run.exit_code, run.stdout) == (2, "")
    assert "choose from human, machine" in run.stderr


def test_the_terminal_needs_no_colour():
    run = whowrote("explain", "-", input=f"{HUMAN} So pivotal a \u202eday.")
    assert "[+pivotal+]" in run.stdout
    assert re.search(r"\[-(funky|wacky|dodgy|grumpy|muddy|wonky)", run.stdout)
    assert re.search(r"\+\d\.\d+ █+ +pivotal", run.stdout)
    assert "\x1b" not in run.stdout
    assert "\u202e" not in run.stdout


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_unless_it_declines(detectors, monkeypatch, no_colour):
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setenv("TERM", "xterm")
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    write_explanations([detectors["additive"].explain(f"{MACHINE} \x1b]0;title\a")], terminal)
    shown = terminal.getvalue()
    assert ("\x1b[48;5;" in shown) == (not no_colour)
    assert "\x1b]" not in shown
    assert (MACHINE in " ".join(click.unstyle(shown).split())) == (not no_colour)
