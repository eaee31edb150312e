from manual import BLOCK, run_page
from support import ROOT


def test_the_researcher_s_tutorial_prints_what_it_shows(tmp_path):
    page = ROOT / "docs/tutorials/researcher.md"
    printed = "\n".join(line.rstrip() for line in run_page(page, tmp_path).splitlines())
    outputs = [code for language, title, code in BLOCK.findall(page.read_text("utf-8")) if language == "text"]
    excerpts = [excerpt.strip("\n") for output in outputs for excerpt in output.split("\n...\n")]
    assert len(excerpts) == 6
    assert [excerpt for excerpt in excerpts if excerpt not in printed] == []
    report = (tmp_path / "results/stacking/report.html").read_text("utf-8")
    assert "Does a learned combiner beat its best tagger?" in report
    assert report.index("TagPair (protocol=out_of_fold) ranks first") < report.index("<table")
