"""The page in a real Chromium: the one on PATH, or the one that CHROMIUM names."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from builders import write_document, write_zip
from command import whowrote
from playwright.sync_api import expect, sync_playwright
from samples import ESSAY, EXAMPLES, LINCOLN, NEWTON, RUSSIAN, SPANISH, paragraphs

import whowrote.server as server_package
from whowrote import Detector
from whowrote.reports.wording import headline

MARKUP = "<img src=x onerror=alert(1)> <script>alert(2)</script> {{ 7*7 }} &amp;"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def page(browser, server):
    """Fails the test on a script's error, an alert, or anything that the page's policy blocked."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line))
        page.goto(server.url)
        yield page
    assert faults == []


def paste(page, text):
    page.get_by_label("The text to check").fill(text)
    page.get_by_role("button", name="Check text").click()


def choose(page, files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(files)


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def download(page, name):
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(saved.value.path()).read_bytes().decode("utf-8-sig")


def verdict(page):
    return page.locator(".result h2")


def test_highlights_lie_where_the_library_says_even_after_emoji(page, bundled):
    text = f"👩‍👩‍👧 🎉𝒜 {MARKUP}\n\n{NEWTON} 🙂🙂\n\n{ESSAY}"
    expected = bundled.explain(text)
    paste(page, text)
    expect(verdict(page)).to_have_text(headline(expected), ignore_case=True)
    assert expected.spans
    passages = page.locator(".passage").all_text_contents()
    assert passages == [text[span.start : span.end] for span in expected.spans]
    marks = page.locator(".text mark").evaluate_all("all => all.map(m => [m.textContent, m.title])")
    weighed = {(text[one.start : one.end], f"{one.value:+.3g}") for one in expected.attributions}
    assert len(marks) > 10
    assert set(map(tuple, marks)) <= weighed
    assert MARKUP in page.locator(".text").text_content()
    assert page.locator("#card img, #card script").count() == 0


def test_many_files_give_a_table_that_sorts_and_opens_each(page, bundled):
    name = f'=1+1 "{MARKUP}".txt'
    texts = {name: ESSAY, "b.txt": LINCOLN, "c.md": NEWTON}
    choose(page, [file(*pair) for pair in [*texts.items(), ("d.pdf", "%PDF-"), ("e.txt", "Hi")]])
    names = page.locator("tbody a")
    expect(names).to_have_text([*texts, "e.txt"])
    expect(page.locator(".unreadable")).to_contain_text("d.pdf the file is damaged")

    by_score = sorted(texts, key=lambda one: -bundled.scan(texts[one]).score)
    page.get_by_role("button", name="Machine score").click()
    expect(names).to_have_text([*by_score, "e.txt"])
    page.locator("tbody td.number").first.click()
    expect(page.locator(".name bdi")).to_have_text(by_score[0])
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".name bdi")).to_have_text(by_score[1])
    expect(page.locator(".text")).to_contain_text(texts[by_score[1]][:40])
    page.get_by_role("link", name="All texts").click()
    expect(names.nth(1)).to_be_focused()
    page.go_back()
    expect(page.locator(".name bdi")).to_have_text(by_score[1])
    assert page.locator("main img").count() == 0
    assert list(csv.reader(download(page, "CSV").splitlines()))[1][0] == f"'{name}"


def test_the_downloads_are_the_commands(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_document(tmp_path / "a é.docx", [*paragraphs("machine-essay"), MARKUP])
    write_zip(tmp_path / "b.zip", {"1.txt": LINCOLN, "2.doc": "old", "3.txt": SPANISH})
    choose(page, [tmp_path / "a é.docx", tmp_path / "b.zip"])
    for output in ("command.csv", "command.html"):
        whowrote("scan", "a é.docx", "b.zip", "--output", output)
    assert download(page, "CSV") == Path("command.csv").read_bytes().decode("utf-8-sig")
    Path("page.html").write_text(download(page, "Report"), encoding="utf-8")
    reports = []
    for name in ("command.html", "page.html"):
        page.goto((tmp_path / name).as_uri())
        page.get_by_role("button", name="Words").click()
        expect(page.locator("[aria-sort]")).to_have_text("Words")
        reports.append(page.locator("main").inner_html().split())
    assert reports[0] == reports[1]


def test_dropped_files_and_folders_are_checked(page, tmp_path):
    (tmp_path / "class" / "late").mkdir(parents=True)
    for name in ("a.txt", "class/b.txt", "class/late/c.txt", "class/.DS_Store"):
        (tmp_path / name).write_text(ESSAY, encoding="utf-8")
    files = [str(tmp_path / name) for name in ("a.txt", "class")]
    drag = {"x": 300, "y": 300, "data": {"items": [], "files": files, "dragOperationsMask": 1}}
    tools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver"):
        tools.send("Input.dispatchDragEvent", drag | {"type": step})
    expect(page.get_by_text("Drop to check")).to_be_visible()
    tools.send("Input.dispatchDragEvent", drag | {"type": "drop"})
    expect(page.locator("tbody a")).to_have_text(["a.txt", "class/b.txt", "class/late/c.txt"])
    expect(page.get_by_text("Drop to check")).to_be_hidden()


def test_a_changed_setting_checks_again(page, slow_model):
    text = paragraphs("human-newton")[0]
    paste(page, text)
    expect(page.locator(".result footer")).to_contain_text("exact")
    page.get_by_label("Strictness").select_option("Sensitive")
    expect(page.locator("#limits")).to_contain_text("at most 2% of human texts")
    page.get_by_label("Model", exact=True).select_option("char-mlp")
    expect(page.locator(".result footer")).to_contain_text("choose the explanation LIME or SHAP")
    expect(page.get_by_label("Strictness")).to_have_value("200")
    expect(page.locator("#hint")).to_contain_text("cannot promise")
    expected = headline(Detector.load(slow_model).scan(text))
    expect(verdict(page)).to_have_text(expected, ignore_case=True)
    page.get_by_label("Explanation").select_option("shap")
    expect(page.locator(".result footer")).to_contain_text("estimates (SHAP)")


def test_a_table_asks_for_its_columns(page):
    question = f"In your own words, why do libraries matter to a town? {MARKUP}"
    choose(page, file("answers.csv", f'Name,"{question}"\nAnn,"{ESSAY}"\nBo,"{LINCOLN}"\n'))
    expect(page.get_by_label("Column of texts")).to_have_value(question)
    page.get_by_role("button", name="Check rows").click()
    expect(page.locator("tbody a")).to_have_text(["answers.csv:2", "answers.csv:3"])
    page.get_by_role("button", name="Columns").click()
    page.get_by_label("Name each text by").select_option("Name")
    page.get_by_role("button", name="Check rows").click()
    expect(page.locator("tbody a")).to_have_text(["Ann", "Bo"])


def test_a_heading_under_a_title_can_be_typed_and_the_question_can_be_dismissed(page, tmp_path):
    table = f'Class 7,Spring\nid,answer\n1,"{ESSAY}"\n2,"{LINCOLN}"\n'
    packed = write_zip(tmp_path / "class.zip", {"answers.csv": table})
    choose(page, packed)
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("o column named 'text'")
    choose(page, packed)
    page.get_by_label("Column of texts").select_option("Another heading…")
    page.get_by_label("Its heading").fill("answer")
    page.get_by_role("button", name="Check rows").click()
    expect(page.locator("tbody a")).to_have_text(["1", "2"])


def test_going_back_to_results_brings_back_their_settings(page):
    paste(page, ESSAY)
    page.get_by_role("link", name="New check").click()
    page.get_by_label("Strictness").select_option("Sensitive")
    page.go_back()
    expect(page.get_by_label("Strictness")).to_have_value("200")


def test_the_page_says_what_is_judged_and_how_to_get_the_thorough_model(page, client):
    page.get_by_role("button", name="Get the thorough model").click()
    expect(page.get_by_role("dialog")).to_contain_text("--model thorough")
    model = client.get("/v1/models").json()["models"][0]
    offered = model | {"name": "thorough", "languages": ["en", "es"], "min_words": 40}
    page.route("**/v1/models", lambda route: route.fulfill(json={"models": [offered]}))
    page.reload()
    reach = page.get_by_text("judges English and Spanish, from 40 words").filter(visible=True)
    expect(reach).to_have_count(1)
    expect(page.get_by_role("button", name="Get the thorough model")).to_be_hidden()
    page.unroute("**/v1/models")
    page.reload()
    paste(page, RUSSIAN)
    expect(verdict(page)).to_contain_text("language")
    expect(page.locator("#outcome .reach")).to_be_visible()


def test_errors_say_what_to_do_and_lose_no_text(page):
    alert = page.get_by_role("alert")
    paste(page, " ")
    expect(alert).to_contain_text("nothing to check")
    choose(page, file("essay.pages", "x"))
    expect(alert).to_contain_text("save it as .docx")
    page.route("**/page/card", lambda route: route.abort())
    paste(page, ESSAY)
    expect(alert).to_contain_text("not answering")
    expect(page.get_by_label("The text to check")).to_have_value(ESSAY)


def test_a_busy_server_is_waited_for_and_a_check_can_be_stopped(page):
    held = []
    page.route("**/page/card", lambda route: held.append(route), times=1)
    paste(page, ESSAY)
    expect(page.get_by_role("progressbar")).to_have_accessible_name("Checking Pasted text")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#status")).to_have_text("Stopped.")
    held[0].abort()
    busy = {"status": 503, "headers": {"Retry-After": "0"}}
    page.route("**/page/card", lambda route: route.fulfill(**busy), times=2)
    paste(page, ESSAY)
    expect(verdict(page)).to_be_visible()


def test_the_keyboard_alone_will_do_and_every_control_has_a_name(page):
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.insert_text(ESSAY)
    unnamed = {
        f"- {role}{end}"
        for role in ("button", "link", "combobox", "textbox", "img")
        for end in ("", ":")
    }
    snapshot = page.locator("body").aria_snapshot()
    page.keyboard.press("Control+Enter")
    expect(verdict(page)).to_be_focused()
    expect(page.locator("#status")).to_have_text("The results are ready.")
    snapshot += "\n" + page.locator("body").aria_snapshot()
    assert not unnamed & {line.strip() for line in snapshot.splitlines()}


def test_the_examples_on_a_dark_phone(page):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme="dark")
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(json.loads(f"[{colour[4:-1]}]")) < 50
    assert fits()
    page.get_by_role("button", name="Check several at once").click()
    expect(page.locator("tbody a")).to_have_count(4)
    assert fits()
    page.get_by_role("link", name="Gettysburg").click()
    expect(page.locator(".text")).to_contain_text("Four score")
    assert fits()


def test_the_examples_in_the_package_are_the_credited_ones():
    copies = list((Path(server_package.__file__).parent / "examples").iterdir())
    assert len(copies) == 4
    assert all(copy.read_bytes() == (EXAMPLES / copy.name).read_bytes() for copy in copies)


def test_the_page_asks_for_the_key(page, locked_server):
    page.goto(locked_server.url)
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not the right one")
    page.get_by_label("API key").fill(locked_server.key)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="By a model").click()
    expect(verdict(page)).to_be_visible()


def test_the_docs_work_and_nothing_comes_from_elsewhere(page, server, client):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.reload()
    page.get_by_role("link", name="API").click()
    for path in client.get("/openapi.json").json()["paths"]:
        form = page.locator(f'form[data-path="{path}"]')
        if path.endswith("file"):
            form.locator("input").set_input_files(file("a.txt", ESSAY))
        form.get_by_role("button", name="Send").click()
        expect(form.locator("output")).to_have_text("200 OK")
    assert all(url.startswith(f"{server.url}/") for url in asked)


def test_a_page_of_another_origin_gets_nothing(page, server):
    other = f"{server.url.replace('127.0.0.1', 'localhost')}/other"
    page.route(other, lambda route: route.fulfill(content_type="text/html", body="<p>Hi</p>"))
    page.goto(other)
    form = f'<form method="post" enctype="multipart/form-data" action="{server.url}/v1/scan/file">'
    page.set_content(f"{form}<button>Go</button></form>")
    with page.expect_response("**/v1/scan/file") as answer:
        page.click("button")
    assert answer.value.status == 403


def test_the_column_of_passages_does_not_hang_on_the_first_text(client, bundled):
    without = {"id": "a", "model": "m", "verdict": "human", "language": "es"}
    results = [without, bundled.scan(ESSAY).to_dict()]
    report = client.post("/page/summary", json={"results": results}).json()["report"]
    assert "In machine passages" in report


def test_results_that_no_scan_gave_are_refused(client):
    result = {"model": "m", "verdict": "mixed", "kinds": {"cat": 1}}
    assert client.post("/page/summary", json={"results": [result]}).status_code == 422
