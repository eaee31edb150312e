"""The error explorer, in Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from support import AWKWARD_TAGS, AWKWARD_WORDS, SAMPLE, gold_table

import efbench
from efbench.corpus.labels import Labels
from efbench.evaluation.error_analysis import ErrorAnalysis
from efbench.predictions.table import GoldTable
from efbench.report.explorer import explorer_html


def conllu(*sentences):
    """From words like `boats/NOUN/Number=Plur/Trust=0.5`."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            word, upos, feats, misc = [*token.split("/"), "_", "_"][:4]
            lines.append("\t".join([str(number), word, "_", upos, "_", feats, "_", "_", "_", misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


GOLD = conllu("We/PRON/Case=Nom|Number=Plur sail/VERB home/ADV", "The/DET sail/NOUN/Number=Sing ca/AUX n't/PART")
ANNA = conllu("We/PRON/Case=Acc|Number=Plur sail/NOUN/_/UposTrust=0.61 home/NOUN", "The/DET sail/NOUN ca/AUX n't/PART")
BEN = conllu("We/PRON/Case=Nom|Number=Plur sail/VERB home/NOUN The/PRON sail/NOUN/Number=Sing can't/AUX")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def page(browser):
    """It fails the test on any error in a script, any dialog, and any request but for the file."""
    page = browser.new_page()
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request))
    yield page
    page.close()
    assert not faults


def view(page, title):
    """Opens a view, and gives the cells of each of its tables."""
    page.locator(".tabs").get_by_role("button", name=title).click()
    return tables(page)


def tables(page):
    cells = "table => [...table.tBodies[0].rows].map(row => [...row.cells].map(cell => cell.textContent))"
    return page.locator(".view table").evaluate_all(f"tables => tables.map({cells})")


def marked(page, title):
    """Clicks a count, and gives the words that it leads to."""
    page.get_by_title(title, exact=True).first.click()
    return page.locator(".example mark").all_inner_texts()


def test_counts_worked_by_hand_lead_to_their_sentences(page, write, tmp_path):
    files = write("gold.conllu", GOLD), [write("anna.conllu", ANNA), write("best.conllu", BEN)]
    efbench.evaluate(*files, train=[[("We", "PRON"), ("sail", "VERB"), ("sail", "NOUN")]], report=tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".verdict")).to_contain_text("anna ranks first, with 71.43% in upos")
    assert page.get_by_label("System", exact=True).locator("option").all_inner_texts() == [
        "anna (71.43%)",
        "best (42.86%)",
    ]

    assert tables(page)[1] == [["VERB", "NOUN", "1", "50.0"], ["ADV", "NOUN", "1", "50.0"]]
    assert marked(page, "VERB in the gold, NOUN from anna") == ["sail"]
    assert page.locator(".example .context").inner_text() == "We sail home"
    assert page.locator(".answers > *").all_inner_texts() == ["VERB", "gold, best", "NOUN", "anna\u00a061%"]
    expect(page.locator(".place")).to_contain_text("gold.conllu, line 2")
    page.get_by_role("button", name="All words' values").click()
    assert page.locator(".word .wrong").all_inner_texts() == ["NOUN"] * 3

    assert ["NOUN", "1", "0", "2", "33.3", "100.0", "50.0"] in view(page, "Tags")[0]
    assert view(page, "Words")[0][0] == ["sail", "1", "2", "50.0", "VERB", "NOUN"]
    known, _, ambiguity, _ = view(page, "Breakdown")
    assert [row[:3] for row in known] == [["known", "3", "1"], ["unknown", "4", "1"]]
    assert [row[:3] for row in ambiguity] == [["0", "4", "1"], ["1", "1", "0"], ["2", "2", "1"]]
    assert [row[1] for row in view(page, "Two systems")[0]] == ["3", "1", "1", "0", "2"]
    assert marked(page, "anna right, best wrong") == ["The", "ca", "n't"]
    assert view(page, "Agreement")[1] == [["home", "ADV", "NOUN", "1"]]
    assert marked(page, "Tied") == ["sail", "The", "ca", "n't"]

    features, values = view(page, "Features")
    expect(page.get_by_label("Layer")).to_have_value("feats")
    assert features == [
        ["Case", "1", "1", "1", "0.0", "0.0", "0.0"],
        ["Number", "2", "1", "0", "100.0", "50.0", "66.7"],
    ]
    assert ["Case=Acc", "0", "0", "1", "0.0", "", "0.0"] in values

    page.get_by_label("System", exact=True).select_option("1")
    assert view(page, "Tokenisation")[1] == [
        ["Sentence break missed", "home ¶", "home", "1"],
        ["Other tokens", "ca | n't", "can't", "1"],
    ]
    assert marked(page, "Other tokens by best") == ["ca n't"]


def test_every_count_is_the_number_of_its_sentences_and_agrees_with_python(page, sample_stack, write):
    stack, gold = sample_stack
    table = GoldTable(stack.test, gold)
    analysis = ErrorAnalysis.of_table(table, 3)
    page.goto(write("page.html", f"<meta charset=utf-8>{explorer_html(analysis)}").as_uri())
    page.get_by_label("System", exact=True).select_option("3")
    expected = [row for row in analysis.breakdown() if row["system"] == "schmid"]
    shown = [row[:3] for rows in view(page, "Breakdown") for row in rows]
    assert shown == [[row["group"], str(row["words"]), str(row["errors"])] for row in expected]
    combiners = view(page, "Agreement")[1]
    wrong = {system: analysis.is_wrong("tag", system) for system in analysis.systems}
    best = min(analysis.taggers, key=lambda system: wrong[system].sum())
    mended, broken = np.sum(wrong[best] & ~wrong["schmid"]), np.sum(~wrong[best] & wrong["schmid"])
    assert combiners[0][:3] == ["schmid", str(mended), str(broken)]
    click_all = """buttons => buttons.filter(button => {
        button.click();
        const more = document.querySelector(".examples .more");
        while (!more.hidden) more.click();
        return document.querySelectorAll(".example").length !== Number(button.textContent);
    }).map(button => button.title)"""
    for title in ("Confusions", "Words", "Two systems", "Agreement"):
        view(page, title)
        assert page.locator(".view .count").evaluate_all(click_all) == []


def test_no_table_hides_a_column_on_a_laptop(page, tmp_path):
    gold = [[(f"w{k}", "N")] for k in range(400)]
    systems = {f"system_number_{k}": ["V"] * 20 * k + ["N"] * (400 - 20 * k) for k in range(18)}
    efbench.evaluate(gold, systems, report=tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    assert not page.locator(".scroll, .view").evaluate_all("all => all.some(own => own.scrollWidth > own.clientWidth)")


def test_tables_sort(page, write):
    analysis = ErrorAnalysis.of_table(gold_table({"N > V": 10, "N > A": 2, "V > N": 9}), 1)
    page.goto(write("page.html", f"<meta charset=utf-8>{explorer_html(analysis)}").as_uri())
    for heading, order in [("Gold", "ANV"), ("Gold", "VNA"), ("Words", "VNA"), ("Words", "ANV")]:
        page.locator(".view").get_by_role("button", name=heading, exact=True).click()
        assert "".join(row[0] for row in tables(page)[1]) == order


def test_a_sample_says_so_and_a_second_explorer_starts_when_opened(page, write):
    table = gold_table({"N > V": 30, "N > N": 70})
    analysis = ErrorAnalysis.of_table(table, 1, documents=Labels.of("0" * 50 + "1" * 50))
    folded = f"<details><summary>More</summary>{explorer_html(analysis, most_words=40)}</details>"
    page.goto(write("page.html", f"<meta charset=utf-8>{explorer_html(analysis)}{folded}").as_uri())
    assert view(page, "Breakdown")[-1] == [
        ["document 1", "50", "30", "40.00", "100.0"],
        ["document 2", "50", "0", "100.00", "0.0"],
    ]
    assert "sample" not in page.locator("body").inner_text()
    page.get_by_text("More", exact=True).click()
    expect(page.locator("details .sample")).to_contain_text("40 of the 100 words")


def test_text_stays_text_and_a_copied_layer_is_pointed_out(page, tmp_path):
    words = [*AWKWARD_WORDS[:12], "</script><script>alert(1)</script>", "<!--"]
    gold = [list(zip(words, AWKWARD_TAGS, strict=True))]
    efbench.evaluate(gold, {"<img src=x onerror=alert(1)>": [["X"] * len(words)]}, report=tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator(".example mark").all_text_contents() == words
    assert [row[0] for row in tables(page)[1]] == AWKWARD_TAGS
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400

    efbench.evaluate(SAMPLE, [SAMPLE], report=tmp_path / "b.html")
    page.goto((tmp_path / "b.html").as_uri())
    expect(page.locator(".warning")).to_contain_text("copied")
    for title in ("Confusions", "Tags", "Words", "Breakdown"):
        view(page, title)
