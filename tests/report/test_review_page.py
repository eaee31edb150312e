"""The review page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import AWKWARD_TAGS, AWKWARD_WORDS, SAMPLE, as_tsv

import efbench
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import Review
from efbench.corpus.files import read_annotated
from efbench.formats.options import ReadOptions
from efbench.report.review import review_page
from efbench.report.suspects import suspects_table

# The words 1, 4 and 7 are like cases.
BOATS = "we\tP\nsail\tN\nhome\tA\n\nyou\tP\nsail\tN\nfar\tA\n\nthey\tP\nSail\tN\n\nwe\tP\nsail\tV\nhome\tN\n"
DOUBTS = [(1, "V"), (10, "A"), (4, "V"), (7, "V")]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """It fails the test on any error in a script, and on any request but for a file."""
    context = browser.new_context()
    page = context.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def show(page, write):
    """Opens the page for a corpus, with doubts about some (word, suggestion)."""

    def show(text=BOATS, doubts=DOUBTS, name="boats"):
        block = read_annotated([write(f"{name}.tsv", text)], ReadOptions(format="tsv", header=False, quiet=True))
        gold = block.layers["tag"].strings()
        found = [Doubt(word, "tag", value, 0.5, {gold[word]: 0.1, value: 0.7, "X": 0.2}) for word, value in doubts]
        review = Review(block, ("tag",), found)
        page.goto(write(f"{name}.html", review_page(review, name)).as_uri())
        return review

    return show


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def export(page):
    with page.expect_download() as download:
        press(page, "e")
    return download.value.path().read_text("utf-8")


def decisions(page):
    """By sentence and token."""
    rows = [line.split("\t") for line in export(page).split("\n")[1:-1]]
    return {f"{row[0]}.{row[1]}": row[-1] for row in rows if row[-1]}


def test_a_case_shows_its_sentence_its_place_the_trust_and_the_precedents(page, show):
    review = show()
    expect(page.locator("#sentence bdi")).to_have_text(["we", "sail", "home"])
    expect(page.locator("#place")).to_contain_text("boats.tsv, line 2")
    expect(page.locator("#choices button")).to_have_text(["K keep N 10%", "A accept V 70%", "1  X 20%"])
    expect(page.locator("#elsewhere th")).to_have_text(["sail", "we sail home"])
    expect(page.locator("#elsewhere .value")).to_have_text(["N", "V", "V"])
    expect(page.locator("#elsewhere .count")).to_have_text(["2×", "1×", "1×"])
    expect(page.locator("#elsewhere tr").first).to_contain_text("they Sail")
    assert export(page) == suspects_table(review.suspects())


def test_keys_decide_and_undo(page, show):
    show()
    press(page, "a", "k", "1", "o", "Z", "Enter")
    assert decisions(page) == {"1.2": "V", "2.2": "N", "3.2": "X", "4.3": "Z"}
    expect(page.locator("#progress")).to_have_text("4 of 4 decided, 3 changed")
    press(page, "u", "Control+z", "ArrowUp", "Backspace")
    assert decisions(page) == {"1.2": "V"}
    press(page, "ArrowRight", "o", "N", "Enter", "a")
    assert decisions(page) == {"1.2": "V", "2.2": "V", "2.3": "N"}


def test_like_cases_are_decided_at_once_but_only_those_in_sight(page, show):
    show("".join(f"w{number}\tP\nsail\tN\n\n" for number in range(13)), [(2 * n + 1, "V") for n in range(13)])
    expect(page.locator("#like tr")).to_have_count(10)
    press(page, "k", "Shift+A")
    assert list(decisions(page).values()) == ["N", *"V" * 9]
    expect(page.locator("#like tr")).to_have_count(3)
    press(page, "u")
    assert decisions(page) == {"1.2": "N"}


def test_like_cases_get_a_typed_value_and_a_sentence_s_cases_can_be_grouped(page, show):
    show(doubts=[*DOUBTS, (2, "N")])
    press(page, "k", "Shift+O", "Z", "Enter")
    assert decisions(page) == {"1.2": "N", "2.2": "Z", "3.2": "Z"}
    press(page, "g")
    expect(page.locator(".group strong")).to_have_text(["we sail home", "we sail home", "you sail far", "they Sail"])


def test_search_and_filters_narrow_the_cases(page, show):
    show()
    press(page, "/", "f", "a", "r", "Enter", "a")
    assert decisions(page) == {"2.2": "V"}
    page.fill("#search", "")
    page.select_option("#state", "open")
    expect(page.locator("#shown")).to_have_text("3 in 2 groups")
    page.select_option("#change", "N → A")
    expect(page.locator(".group strong")).to_have_text(["home"])
    page.fill("#search", "whale")
    expect(page.locator("#nothing")).to_be_visible()


def test_decisions_survive_a_reload_and_belong_to_one_corpus(page, show, write):
    show()
    press(page, "a", "k")
    page.reload()
    assert decisions(page) == {"1.2": "V", "2.2": "N"}
    table = write("decisions.tsv", export(page))
    show(BOATS.replace("you\tP\nsail", "you\tP\nrow"))
    assert decisions(page) == {}
    page.set_input_files("#file", table)
    expect(page.locator("#message")).to_have_text("Imported 1 decisions. Left out 1 that do not fit this page: rows 4.")
    assert decisions(page) == {"1.2": "V"}


def test_any_word_and_value_stays_text_through_export_and_import(page, show, write):
    words = [*AWKWARD_WORDS, "</script><img src=x>", "<!--", "{{ 1 }}", "__proto__", "a,b"]
    review = show(as_tsv([[(word, "T") for word in words]]), list(enumerate((AWKWARD_TAGS * 2)[: len(words)])), "<i>")
    assert page.locator("#sentence bdi").all_text_contents() == words
    expect(page.locator("img, b, i")).to_have_count(0)
    press(page, *"a" * len(words))
    expected = {f"1.{suspect.token}": suspect.suggested for suspect in review.suspects()}
    assert decisions(page) == expected
    header, *rows = suspects_table(review.suspects(), for_spreadsheet=True).split("\n")[:-1]
    assert header.startswith("\ufeff")
    saved = "\r\n".join([header, *(f"{row}V" for row in rows)])
    page.set_input_files("#file", write("saved.csv", saved))
    expect(page.locator("#message")).to_have_text(f"Imported {len(words)} decisions.")
    page.set_input_files("#file", write("corpus.tsv", BOATS))
    expect(page.locator("#message")).to_contain_text("no table of suspects in UTF-8")


def test_a_sentence_runs_in_the_direction_of_most_of_its_letters(page, show):
    show(as_tsv([[("DNA", "N"), ("ספינה", "N"), ("גדולה", "A")]]), [(1, "V")])
    lefts = [word.bounding_box()["x"] for word in page.locator(".word").all()]
    assert lefts == sorted(lefts, reverse=True)
    press(page, "ArrowLeft")
    expect(page.locator(".word.current bdi")).to_have_text("גדולה")


def test_ten_thousand_cases_make_few_elements(page, show):
    sentences = [[(f"w{number}", "N"), (".", "P")] for number in range(10_000)]
    show(as_tsv(sentences), [(2 * number, "V") for number in range(10_000)])
    page.evaluate("document.querySelector('nav').scrollTo(0, 1e9)")
    page.locator(".group", has_text="w9999").click()
    press(page, "a")
    assert decisions(page) == {"10000.1": "V"}
    assert page.locator("*").count() < 500


def test_from_the_audit_to_the_corrected_file(page, cli, write, tmp_path):
    right = SAMPLE.read_text("utf-8")
    write("gold.conllu", right.replace("\tthe\t_\tDET", "\tthe\t_\tVERB", 1))
    assert cli("audit", "gold.conllu", "--column", "upos", "--jobs", 1, "-o", "suspects.tsv").returncode == 0
    page.goto((tmp_path / "suspects.html").as_uri())
    page.select_option("#change", "VERB → DET")
    press(page, "a")
    result = cli("correct", "gold.conllu", "--decisions", write("decisions.tsv", export(page)), "-o", "new.conllu")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "new.conllu").read_text("utf-8") == right


def test_from_the_selection_to_the_corrected_file(page, cli, write, tmp_path):
    seed = write("seed.conllu", "\n\n".join(SAMPLE.read_text("utf-8").split("\n\n")[:30]) + "\n\n")
    assert cli("train", seed, "--preset", "fast", "--jobs", 1, "-o", "model").returncode == 0
    assert cli("select", "model", write("a.txt", "The zebra grazes."), "--tokens", 9, "-o", "a.conllu").returncode == 0
    before = efbench.read_corpus("a.conllu", column="upos").gold.strings()
    page.goto((tmp_path / "a.html").as_uri())
    press(page, "Shift+A")
    page.locator(".word", has_text="The").click()
    while "upos in" not in page.inner_text("#place"):
        press(page, "l")
    press(page, "o", "X", "Enter")
    assert cli("correct", "a.conllu", "--decisions", write("a.tsv", export(page)), "-o", "b.conllu").returncode == 0
    assert efbench.read_corpus("b.conllu", column="upos").gold.strings() == ["X", *before[1:]]
