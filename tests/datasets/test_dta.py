import shutil
import tracemalloc

import pytest

from efbench.corpus.files import read_corpus
from efbench.datasets.dta import Dta, DtaSample
from efbench.errors import InputError
from efbench.formats.sources import sources
from efbench.formats.xml_stream import publication_year


def header(year):
    edition = '<publicationStmt><date type="publication">2016-01-01</date></publicationStmt>'
    printed = f'<publicationStmt><date type="publication">{year}</date></publicationStmt>'
    return f"<fileDesc>{edition}<sourceDesc><biblFull>{printed}</biblFull></sourceDesc></fileDesc>"


def tcf(year, word):
    return f"""<D-Spin xmlns="urn:x"><TextCorpus><tokens><token ID="w9">{word}</token><token ID="wa">/</token></tokens>
    <sentences><sentence tokenIDs="w9 wa"/></sentences><POStags><tag tokenIDs="wa">$(</tag><tag tokenIDs="w9">NN</tag>
    </POStags></TextCorpus><MetaData>{header(year)}</MetaData></D-Spin>"""


def tei(year, word, sentences=1):
    sentence = f'<s><w pos="NN" norm="x"><hi/>{word}</w><w><moot tag="$("/>/</w></s>'
    return (
        f'<TEI xmlns="urn:y"><teiHeader>{header(year)}</teiHeader><text><fw>7</fw>{sentence * sentences}</text></TEI>'
    )


def ddc(year, word):
    columns = "%%$DDC:index[0]=Pos p\n%%$DDC:index[1]=Token w\n"
    return f"%%$DDC:meta.date_={year}-05\n{columns}NN\t{word}\n%%$DDC:BREAK.p[1]=1\n$(\t/\n\n%%$DDC:BREAK.s[2]=2\n"


@pytest.fixture
def archive(write, tmp_path):
    write("dta/a.tcf.xml", tcf(1700, "Waſſer"))
    write("dta/b.xml", tei(1729, "Brod"))
    write("dta/c_1710.xml", tei(1730, "ſpät"))
    write("dta/d.tabs", ddc(1705, "Saltz"))
    write("dta/e_werk02_1720_1.conllup", "# global.columns = ID FORM XPOS\n1\tWein\tNN\n2\t/\t$(")
    return tmp_path / "dta"


def first_words(dataset):
    sentences = dataset.load().corpus.sentences()
    assert all(sentence[0][1] == "NN" and sentence[1:] == [("/", "$(")] for sentence in sentences)
    return [sentence[0][0] for sentence in sentences]


def test_texts_are_chosen_by_their_printed_year_in_all_formats(archive):
    packed = shutil.make_archive(str(archive), "zip", archive)
    for path in (str(archive), packed):
        assert first_words(Dta(1700, 1729, path)) == ["Waſſer", "Brod", "Saltz", "Wein"]


def test_reading_stops_at_the_wanted_sentences(archive, write):
    write("dta/z.xml", "<broken")
    assert first_words(Dta(1700, 1729, str(archive), sentences=2)) == ["Waſſer", "Brod"]


def test_a_short_slice_says_so(archive):
    assert "only 4 of 57,339" in Dta(1700, 1729, str(archive)).load().title


def test_a_malformed_file_is_named_and_skipped_only_on_request(archive, write, caplog):
    write("dta/b2.xml", tei(1701, "halb", 3)[:-20])
    with pytest.raises(InputError, match=r"b2\.xml, line 1: malformed XML.*skip_malformed"):
        Dta(1700, 1729, str(archive)).load()
    assert "halb" not in first_words(Dta(1700, 1729, str(archive), skip_malformed=True))
    assert "b2.xml" in caplog.text


def test_without_the_archive_it_says_where_to_get_it(monkeypatch):
    monkeypatch.delenv("EFBENCH_DTA", raising=False)
    with pytest.raises(InputError, match=r"deutschestextarchiv\.de"):
        Dta(1700, 1729).load()


def test_texts_of_other_years_are_not_kept(archive, write):
    def peak():
        tracemalloc.start()
        Dta(1700, 1729, str(archive)).load()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    write("dta/0.xml", tei(1800, "x", 2000))
    few = peak()
    for number in range(1, 30):
        write(f"dta/{number}.xml", tei(1800, "x", 2000))
    assert peak() < few + 1_000_000


def test_interrupted_words_and_sentences_are_joined(write):
    text = """<TEI><s next="#s2"><w pos="NN" next="#w2">Ver</w></s><s><w pos="CARD">7</w></s>
    <s xml:id="s2"><w xml:id="w2" prev="#w1">such</w><pc pos="$.">.</pc></s></TEI>"""
    assert read_corpus(write("a.xml", text)).sentences() == [[("Versuch", "NN"), (".", "$.")], [("7", "CARD")]]


@pytest.mark.parametrize(("year", "size"), [(1700, (895, 55_439)), (1800, (2_259, 94_228))])
def test_the_real_excerpts(data_dir, year, size):
    data = DtaSample(year, year + 29).load()
    assert (data.corpus.text.n_sentences, data.corpus.text.n_tokens) == size
    assert "sample" in data.title


@pytest.mark.parametrize(
    ("path", "size"),
    [
        ("tcf/testfiles_2016_format", (5, 39)),
        ("tcf/testfiles_2017_format", (5, 39)),
        ("tcf/elephant.tok+cab.tcf", (2, 12)),
        ("tei/elephant.cab.tei-ling-xml", (2, 12)),
        ("tei/oede.tei-cab-xml", (1, 3)),
        ("tei/oede.tei-ling-xml", (1, 3)),
        ("ddc/tiny.tabs", (3, 17)),
    ],
)
def test_real_files_of_each_format(data_dir, path, size):
    text = read_corpus(data_dir / "dta/formats" / path).text
    assert (text.n_sentences, text.n_tokens) == size


def test_years_in_real_headers(data_dir):
    paths = ["tcf/testfiles_2016_format", "tcf/testfiles_2017_format", "tei/head.xml"]
    assert [publication_year(file) for path in paths for file in sources(data_dir / "dta/formats" / path)] == [
        1806,
        1806,
        1799,
    ]
