"""The review page, in Chromium and in Firefox."""

import browsers
import pytest
from browsers import wait_for
from support import AWKWARD_TAGS, AWKWARD_WORDS, SAMPLE, as_tsv

import efbench
from efbench.auditing.doubts import Doubt
from efbench.auditing.review import Review
from efbench.corpus.files import read_annotated
from efbench.formats.options import ReadOptions
from efbench.report import review as review_module
from efbench.report.review import review_page
from efbench.report.suspects import suspects_table

# The words 1, 4 and 7 are like cases.
BOATS = "we\tP\nsail\tN\nhome\tA\n\nyou\tP\nsail\tN\nfar\tA\n\nthey\tP\nSail\tN\n\nwe\tP\nsail\tV\nhome\tN\n"
DOUBTS = [(1, "V"), (10, "A"), (4, "V"), (7, "V")]
GULLS = (
    "# sent_id = 1\n# text = Gulls cannot row.\n"
    "1\tGulls\tgull\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n"
    "2\tcannot\tcannot\tAUX\t_\tMood=Ind|Tense=Pres\t_\t_\t_\t_\n"
    "3\trow\trow\tNOUN\t_\tCase=Acc|Number=Sing\t_\t_\t_\tSpaceAfter=No\n"
    "4\t.\t.\tPUNCT\t_\t_\t_\t_\t_\t_\n\n"
    "# sent_id = 2\n# text = Boats can\n"
    "1\tBoats\tboat\tVERB\t_\tCase=Nom|Number=Plur\t_\t_\t_\t_\n"
    "2\tcan\tcan\tAUX\t_\t_\t_\t_\t_\t_\n\n"
)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with getattr(browsers, request.param)(tmp_path_factory.mktemp(request.param)) as new_page:
        yield new_page


@pytest.fixture
def page(browser):
    with browser() as page:
        yield page
        assert not page.fault()


@pytest.fixture
def show(page, write, tmp_path):
    """Opens the page for a corpus, with doubts about some (word, suggestion) in its first layer."""

    def show(text=BOATS, doubts=DOUBTS, name="boats.tsv", column=None, **more):
        options = ReadOptions(column, format=name.rpartition(".")[2], header=False, quiet=True)
        block = read_annotated([write(name, text)], options, several=True, others=["head"])
        layer = block.columns.tags[0]
        gold = block.layers[layer].strings()
        found = [Doubt(word, layer, value, 0.5, {gold[word]: 0.1, value: 0.7, "X": 0.2}) for word, value in doubts]
        review = Review(block, block.columns.tags, found, **more)
        page.open(write("page.html", review_page(review, name, folder=tmp_path)))
        return review

    return show


@pytest.fixture
def gulls(show):
    return lambda text=GULLS, **more: show(text, [(2, "VERB"), (4, "NOUN")], "gulls.conllu", **more)


def export(page):
    return page.download(lambda: page.click("#export"))


def decisions(page):
    """By sentence and token, and by layer unless that is the first."""
    rows = [line.split("\t") for line in export(page).split("\n")[1:-1]]
    return {f"{row[0]}.{row[1]}{f' {row[11]}' * (row[11] not in ('tag', 'upos'))}": row[12] for row in rows if row[12]}


def import_table(page, path):
    page.run("document.getElementById('message').textContent = ''")
    page.upload("#file", path)
    return wait_for(lambda: page.text("#message"))


def cursor(page):
    """Its layer and its word."""
    return page.texts("#place strong")


def corrected(page, write, path):
    output = path.with_stem("corrected")
    efbench.correct(path, write("decisions.tsv", export(page)), output)
    return output.read_text("utf-8")


def rows(conllu, *columns):
    """Some cells of each line, and the comments."""
    lines = (line.split("\t") for line in conllu.splitlines())
    return [" ".join(cells[column] for column in columns) if len(cells) > 1 else cells[0] for cells in lines]


# Cases


def test_a_case_shows_its_sentence_its_place_the_confidence_and_the_precedents(page, show):
    review = show()
    assert page.texts("#sentence bdi") == ["we", "sail", "home"]
    assert "boats.tsv, line 2" in page.text("#place")
    assert page.texts("#choices button") == ["K keep N 10%", "A accept V 70%", "1  X 20%"]
    assert page.texts("#elsewhere th") == ["sail", "we sail home"]
    assert page.texts("#elsewhere .value") == ["N", "V", "V"]
    assert page.texts("#elsewhere .count") == ["2×", "1×", "1×"]
    assert "they Sail" in page.texts("#elsewhere tr")[0]
    assert export(page) == suspects_table(review)


def test_keys_decide_and_undo(page, show):
    show()
    page.press("a", "k", "1", "o", "Z", "Enter")
    assert decisions(page) == {"1.2": "V", "2.2": "N", "3.2": "X", "4.3": "Z"}
    assert page.text("#progress") == "4 of 4 decided, 3 changed"
    page.press("u", "Control+z", "ArrowUp", "Backspace")
    assert decisions(page) == {"1.2": "V"}


def test_like_cases_are_decided_at_once_but_only_those_in_sight(page, show):
    sentence = "".join(f"long{number}\tP\n" for number in range(40))
    show("".join(f"w{n}\tP\nsail\tN\n{sentence}\n" for n in range(13)), [(42 * n + 1, "V") for n in range(13)])
    page.press("k")
    n_in_sight = page.run("""
        const frame = document.getElementById("like").closest(".rows").getBoundingClientRect();
        const isSeen = (row) => row.getBoundingClientRect().bottom <= Math.min(frame.bottom, innerHeight) + 2;
        return [...document.querySelectorAll("#like tr")].filter(isSeen).length;
    """)
    assert 2 < n_in_sight < len(page.texts("#like tr")) == 10
    page.press("Shift+A")
    assert list(decisions(page).values()) == ["N", *"V" * (n_in_sight - 1)]
    page.press("u", "Shift+O", "Z", "Enter")
    assert set(decisions(page).values()) == {"N", "Z"}


def test_a_held_key_and_a_double_click_decide_one_case(page, show):
    show()
    page.press("a")
    for _ in range(3):
        page.send_key(key="a", code="KeyA", repeat=True)
    page.click("#choices button", "keep", times=2)
    assert decisions(page) == {"1.2": "V", "2.2": "N"}


@pytest.mark.parametrize("key", ["&", "+"], ids=["French", "Czech"])
def test_a_digit_s_key_goes_by_its_place(page, show, key):
    show()
    page.send_key(key=key, code="Digit1")
    page.send_key(key="a", code="KeyQ")
    assert decisions(page) == {"1.2": "X", "2.2": "V"}


def test_search_and_filters_narrow_the_cases_until_escape(page, show):
    show()
    page.press("/", *"far", "Enter", "a")
    assert page.text("#message") == "The search and the filters hide 3 open cases. Esc clears them."
    page.press("/", "Escape")
    assert (page.value("#search"), page.text("#shown")) == ("", "4 in 2 groups")
    page.choose("#state", "open")
    page.choose("#change", "N → A")
    assert page.texts(".group strong") == ["home"]
    page.press("Escape", "g")
    assert page.texts(".group strong") == ["we sail home", "we sail home", "you sail far", "they Sail"]
    page.press("/", *"boat")
    assert page.text("#shown") == "0 in 0 sentences"
    page.press(*"s.tsv")
    assert page.text("#shown") == "4 in 4 sentences"


def test_the_mouse_alone_can_type_change_the_layer_and_reopen(page, gulls):
    gulls()
    page.click(".word small", "gull")
    assert cursor(page) == ["lemma", "Gulls"]
    page.run("document.getElementById('other').value = 'Gull'")
    page.click("#confirm")
    page.click(".word small", "AUX")
    page.click("#completions button", "VERB")
    assert decisions(page) == {"1.1 lemma": "Gull", "1.2": "VERB"}
    page.click("#reopen")
    assert decisions(page) == {"1.1 lemma": "Gull"}


def test_any_word_and_value_stays_text_through_export_and_import(page, show, write):
    words = [*AWKWARD_WORDS, "</script><img src=x>", "<!--", "{{ 1 }}", "__proto__", "a,b"]
    review = show(
        as_tsv([[(word, "T") for word in words]]), list(enumerate((AWKWARD_TAGS * 2)[: len(words)])), "<i>.tsv"
    )
    assert page.texts("#sentence bdi") == words
    assert page.run("return document.querySelectorAll('img, b, i').length") == 0
    header, *lines = suspects_table(review, for_spreadsheet=True).split("\n")[:-1]
    saved = write("saved.csv", "\r\n".join([header, *(f"{line}V" for line in lines)]))
    assert import_table(page, saved) == f"Imported {len(words)} decisions."
    page.press("u", *"a" * len(words))
    assert decisions(page) == {f"1.{suspect.token}": suspect.suggested for suspect in review}
    assert "no table of suspects in UTF-8" in import_table(page, write("corpus.tsv", BOATS))


def test_right_to_left_text_starts_on_the_right_and_a_change_reads_from_the_left(page, show):
    show(as_tsv([[("DNA", "שם"), ("ספינה", "שם"), *[("גדולה", "תואר")] * 12]]), [(1, "פועל")])
    lefts = page.run("return [...document.querySelectorAll('.word')].map((own) => own.getBoundingClientRect().x)")
    assert lefts[0] > lefts[1] > lefts[2]
    old, new = page.run("return [...document.querySelectorAll('.group bdi')].map((own) => own.offsetLeft)")
    assert old < new
    assert page.run("return document.getElementById('change').options[1].text").startswith(
        "\u200e\u2068שם\u2069\u200e →"
    )
    page.press("ArrowLeft", "g")
    assert page.run("""
        const title = document.querySelector(".group strong");
        const start = new Range();
        start.setStart(title.firstChild, 0);
        start.setEnd(title.firstChild, 3);
        const [own, frame] = [start.getBoundingClientRect(), title.getBoundingClientRect()];
        return title.scrollWidth > title.clientWidth && own.left >= frame.left && own.right <= frame.right + 1;
    """)


def test_ten_thousand_cases_make_few_elements(page, show):
    sentences = [[(f"w{number}", "N"), (".", "P")] for number in range(10_000)]
    show(as_tsv(sentences), [(2 * number, "V") for number in range(10_000)])
    page.run("document.querySelector('nav').scrollTo(0, 1e7)")
    wait_for(lambda: "w9999" in page.texts(".group strong"))
    page.click(".group", "w9999")
    page.press("a")
    assert decisions(page) == {"10000.1": "V"}
    assert page.run("return document.querySelectorAll('*').length") < 600


# Keeping decisions


def test_decisions_outlast_another_way_to_type_the_path_and_an_added_sentence(page, show):
    show()
    page.press("a", "k")
    show(f"ahoy\tX\n\n{BOATS}", [(word + 1, value) for word, value in DOUBTS], "other/../boats.tsv")
    assert decisions(page) == {"2.2": "V", "3.2": "N"}
    show(BOATS.replace("far", "near"), name="other.tsv")
    assert (decisions(page), page.texts("#copy")) == ({}, [])


@pytest.mark.parametrize("name", ["ben/boats.tsv", "renamed.tsv"])
def test_a_copy_keeps_its_own_decisions_unless_it_is_told_to_take_the_others(page, show, name):
    show(name="anna/boats.tsv")
    page.press("a", "k")
    show(name=name)
    assert decisions(page) == {}
    assert page.text("#copy-text").startswith("2 decisions were made on anna/boats.tsv")
    page.click("#take-copy")
    assert decisions(page) == {"1.2": "V", "2.2": "N"}
    show(name=name)
    assert not page.texts("#copy")
    show(name="anna/boats.tsv")
    assert page.text("#unexported") == "2 not exported"


def test_a_copied_folder_s_page_starts_afresh(page, show, write, tmp_path):
    show()
    page.press("a")
    page.open(write("copied/page.html", (tmp_path / "page.html").read_bytes()))
    assert decisions(page) == {}


def test_decisions_about_a_batch_do_not_settle_its_audit(page, show):
    show(purpose="batch")
    page.press("k")
    show()
    assert page.text("#progress") == "0 of 4 decided, 0 changed"


def test_a_narrower_audit_exports_the_decisions_that_it_does_not_show(page, show, gulls, write, monkeypatch):
    gulls()
    page.press("ArrowDown", "a", "ArrowUp", "l", "o", *"oar", "Enter")
    monkeypatch.setattr(review_module, "WHOLE_CORPUS", 0)
    show(GULLS, [(2, "VERB")], "gulls.conllu", "upos")
    assert page.text("#progress") == "0 of 1 decided, 0 changed"
    expected = GULLS.replace("row\tNOUN", "oar\tNOUN").replace("boat\tVERB", "boat\tNOUN")
    assert corrected(page, write, write("gulls.conllu", GULLS)) == expected
    assert "2 of them are about sentences or layers that this page does not show" in page.text("#message")


def test_an_audit_of_fewer_files_tells_of_the_decisions_about_the_others(page, show, write, tmp_path):
    paths = [write("boats.tsv", BOATS), write("oars.tsv", "oars\tV\nrow\tV\n")]
    block = read_annotated(paths, ReadOptions(header=False, quiet=True))
    review = Review(block, ("tag",), [Doubt(11, "tag", "N", 0.5, {})])
    page.open(write("page.html", review_page(review, "both", folder=tmp_path)))
    page.press("a")
    show()
    assert decisions(page) == {}
    assert "It lacks 1 about other files" in page.text("#message")
    assert "oars.tsv" in page.download(lambda: page.click("#export-stray"))


def test_a_decision_about_a_sentence_that_is_gone_can_still_be_exported(page, show):
    show()
    page.press("ArrowDown", "a")
    show(BOATS.replace("far", "near"))
    assert page.text("#stray-count") == "1"
    assert page.download(lambda: page.click("#export-stray")).endswith("\ttag\tV\n")
    assert not page.texts("#stray")


def test_closing_warns_until_the_decisions_are_exported(page, show):
    def warns():
        return page.run("return !window.dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    show()
    assert not warns()
    page.press("a")
    show()
    assert warns()
    export(page)
    assert not warns()


def test_an_import_finds_moved_sentences_and_leaves_conflicts_to_be_settled(page, show, write):
    show(name="theirs.tsv")
    page.press("a", "a", "a", "a")
    theirs = write("ben.tsv", export(page))
    show(f"ahoy\tX\n\n{BOATS.replace('they', 'all')}", [(word + 1, value) for word, value in DOUBTS])
    page.press("k", "1")
    assert import_table(page, theirs) == (
        "Imported 1 decisions. 2 more differ from yours. Left out 1 that do not fit this page: rows 5."
    )
    assert page.texts("#conflicts button") == ["yours: N", "ben.tsv: V", "yours: X", "ben.tsv: V"]
    assert decisions(page) == {"2.2": "N", "3.2": "X", "5.3": "A"}
    page.click("#conflicts button", "yours")
    page.click("#all-theirs")
    assert decisions(page) == {"2.2": "N", "3.2": "V", "5.3": "A"}
    assert not page.texts("#conflict-panel")


def test_an_imported_cut_does_not_replace_a_decided_word_unasked(page, gulls, write):
    gulls()
    page.press("j")
    theirs = write("ben.tsv", export(page))
    page.press("u", "a")
    import_table(page, theirs)
    assert page.texts("#conflicts button") == ["yours: row|.", "ben.tsv: row."]
    assert corrected(page, write, write("gulls.conllu", GULLS)) == GULLS.replace("row\tNOUN", "row\tVERB")
    page.click("#all-theirs")
    assert decisions(page) == {"1.3 tokenisation": "row."}


def test_each_imported_table_adds_its_own_rival(page, show, write):
    show()
    tables = []
    for name, key in (("ben", "a"), ("cai", "1")):
        page.press(key)
        tables.append(write(f"{name}.tsv", export(page)))
        page.press("u")
    page.press("k")
    for table in [*tables, tables[0]]:
        import_table(page, table)
    assert page.texts("#conflicts button") == ["yours: N", "ben.tsv: V", "cai.tsv: X"]
    page.click("#conflicts button", "ben")
    assert decisions(page) == {"1.2": "V"}


def test_overlapping_joins_are_a_conflict(page, gulls, write):
    gulls()
    page.press("j", "o", *"verb", "Enter")
    theirs = write("ben.tsv", export(page))
    page.press("u", "u", "ArrowLeft", "j")
    import_table(page, theirs)
    assert page.texts("#conflicts button") == ["yours: cannot row", "ben.tsv: row."]
    page.click("#all-theirs")
    assert rows(corrected(page, write, write("gulls.conllu", GULLS)), 1, 3)[3:5] == ["cannot AUX", "row. VERB"]


def test_the_cells_of_new_words_are_open_cases(page, show):
    show(doubts=DOUBTS[:1])
    page.press("x")
    page.click("#letters .gap")
    assert page.text("#progress") == "1 of 3 decided, 1 changed"
    page.press("ArrowDown", "o", "V", "Enter")
    assert cursor(page) == ["tag", "ail"]
    page.press("u", "u")
    assert page.text("#progress") == "0 of 1 decided, 0 changed"


def test_a_long_sentence_gets_the_room_that_no_list_needs(page, show):
    show("".join(f"word{number}\tN\n" for number in range(120)), DOUBTS[:1])
    assert page.run("return document.getElementById('panels').clientHeight") == 0


def test_a_dispute_shows_who_gave_each_value(page, write):
    block = read_annotated([write("anna.tsv", BOATS)], ReadOptions(header=False, quiet=True))
    votes = {"anna": "N", "ben": "V", "cai": "A", "model": "V"}
    review = Review(block, ("tag",), [Doubt(1, "tag", "V", 0.5, {}, votes)], "disputes")
    page.open(write("page.html", review_page(review, "disputes")))
    assert page.texts("#choices button") == ["K keep N anna", "A accept V ben, model", "1  A cai"]


# Annotating


def test_a_sentence_is_edited_in_all_layers_and_the_cursor_stays(page, gulls):
    gulls()
    assert page.texts(".word.current small") == ["NOUN", "row", "Case=Acc\nNumber=Sing"]
    page.press("ArrowLeft", "o", *"ver", "Enter")
    assert cursor(page) == ["upos", "cannot"]
    page.press("l")
    assert page.value("#other") == "cannot"
    page.press("Enter", "ArrowRight", *["Backspace"] * 3, "Enter")
    assert cursor(page) == ["lemma", "cannot"]
    page.press("g", "a")
    assert cursor(page) == ["upos", "row"]
    assert decisions(page) == {"1.2": "VERB", "1.2 lemma": "can", "1.3": "VERB"}


def test_features_are_edited_one_at_a_time(page, gulls):
    gulls()
    page.press("f", *"mo", "Tab", "Enter")
    assert page.value("#other") == "Case=Acc|Mood=Ind|Number=Sing"
    page.click("#chips button", "Number=Sing")
    assert page.texts("#completions button") == ["Number=Plur", "Number=Sing"]
    page.click("#completions button", "Plur")
    page.click("#chips button", "×")
    assert decisions(page) == {"1.3 feats": "Mood=Ind|Number=Plur"}


def test_values_complete_from_a_tagset(page, show):
    show(tagsets={"tag": {"N": "noun", "V": "verb", "VPART": "participle"}})
    page.press("o", *"vp")
    assert page.texts("#completions button") == ["VPART participle"]
    page.press("Enter", "o", "Q", "Enter")
    assert "The tagset lacks “Q”" in page.text("#message")
    assert decisions(page) == {"1.2": "VPART", "2.2": "Q"}


def test_tokens_and_sentences_are_split_and_joined_and_written_back(page, gulls, write):
    gulls()
    page.press("ArrowLeft", "x")
    page.click("#letters .gap:nth-of-type(3)")
    assert page.texts("#sentence .word:not(.names) bdi") == ["Gulls", "can", "not", "row", "."]
    page.press("a", "ArrowRight", "o", *"part", "Enter", "b", "ArrowRight", "j", "o", *"verb", "Enter")
    page.click("#join-after")
    table = write("saved.tsv", export(page))
    expected = [
        *("# sent_id = 1", "# text = Gulls can", "1 Gulls gull NOUN _", "2 can _ AUX SpaceAfter=No", ""),
        *("# sent_id = 1_2", "# text = not row. Boats can", "1 not _ PART _", "2 row. _ VERB _"),
        *("3 Boats boat VERB _", "4 can can AUX _", ""),
    ]
    assert rows(corrected(page, write, write("gulls.conllu", GULLS)), 0, 1, 2, 3, 9) == expected
    page.press(*"u" * 7)
    assert decisions(page) == {}
    assert import_table(page, table) == "Imported 7 decisions."
    assert rows(corrected(page, write, write("gulls.conllu", GULLS)), 0, 1, 2, 3, 9) == expected


def test_a_token_becomes_several_words_and_one_again(page, gulls, write):
    gulls()
    page.press("ArrowLeft", "x", *["Backspace"] * 6, *"cab|not", "Enter")
    assert "must have the letters of “cannot”" in page.text("#message")
    page.press(*["Backspace"] * 7, *"can + n't", "Enter")
    assert rows(corrected(page, write, write("gulls.conllu", GULLS)), 0, 1)[3:6] == ["2-3 cannot", "2 can", "3 n't"]
    page.press("j")
    assert decisions(page) == {}


def test_a_dependency_tree_is_not_cut(page, gulls):
    gulls(GULLS.replace("Number=Plur\t_", "Number=Plur\t3"))
    for key in "xjb":
        page.press(key)
        assert "has a dependency tree" in page.text("#message")
    assert decisions(page) == {}


# The whole loop


def test_from_the_audit_to_the_corrected_file(page, write, tmp_path):
    right = "\n\n".join(SAMPLE.read_text("utf-8").split("\n\n")[:100]) + "\n\n"
    gold = write("gold.conllu", right.replace("\tthe\t_\tDET", "\tthe\t_\tVERB", 1))
    efbench.audit(gold, column="upos", output=tmp_path / "suspects.tsv")
    page.open(tmp_path / "suspects.html")
    page.choose("#change", "VERB → DET")
    page.press("a")
    assert corrected(page, write, gold) == right


def test_a_first_batch_is_annotated_without_a_model(page, write, tmp_path):
    text = write("notes.txt", "Owls see owls.\n\nMoles see nothing at all in here, alas.\n")
    efbench.select(None, text, 4, tmp_path / "batch.conllu")
    page.open(tmp_path / "batch.html")
    page.press("o", *"no", "Enter")
    assert page.text("#same-title") == "Owls: 1 more"
    page.press("o", *"owl", "Enter", "s", "o", *"ver", "Enter", "a")
    assert page.texts("#choices button") == ["A accept NOUN as you decided elsewhere"]
    page.press("a", "o", *"punct", "Enter", "a")
    assert page.text("#progress") == "8 of 8 decided, 8 changed"
    # The batch lacks the sentence that follows, but the page can bring it in.
    page.click("#join-after")
    lines = rows(corrected(page, write, tmp_path / "batch.conllu"), 1, 2, 3)
    assert "# text = Owls see owls. Moles see nothing at all in here, alas." in lines
    words = [line for line in lines if not line.startswith("#")]
    assert words[:6] == ["Owls owl NOUN", "see see VERB", "owls owl NOUN", ". . PUNCT", "Moles _ _", "see _ _"]
