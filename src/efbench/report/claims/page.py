"""The page that sets each claim beside what the stored runs give."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from efbench.report.claims import sogaard, steding
from efbench.report.claims.claim import NEARLY, SIGNIFICANT, Claim, Finding, Paper, Study, Verdict
from efbench.report.groups import Group
from efbench.report.markdown_files import write_markdown
from efbench.report.render import markdown_text

PAPERS = (steding.PAPER, sogaard.PAPER)

_RULES = (
    "`efbench report` writes this page from the stored runs. Figures are in percent, and means over the seeds. "
    f"A published gain holds if ours is at least {NEARLY:.0%} of it, and a significant one needs p < {SIGNIFICANT} in "
    "the experiment's own test. Other comparisons are of means, without a test. *Partly* means that some of a "
    "claim's parts, systems or sizes bear it out."
)
_MINUS = re.compile(r"(?<![^ ])-(?=\d)")
_HEADER = ["| Claim | Where | Published | Ours | Verdict | Runs |", "|---|---|---|---|---|---|"]


def write_claims(results: Path, groups: Mapping[str, Sequence[Group]], links: Mapping[str, str]) -> Path | None:
    """Write `claims.md` into the folder of all results, unless no runs test a claim.

    `groups` has each experiment's runs, and `links` the address of its page.
    """
    claims = [claim for paper in PAPERS for claim in paper.claims]
    findings = {claim: claim.judge(Study(groups.get(claim.experiment, []))) for claim in claims}
    if all(finding.verdict == Verdict.UNTESTED for finding in findings.values()):
        return None
    blocks = ["# Does the thesis hold?", _RULES, *(_chapter(paper, findings, links) for paper in PAPERS)]
    page = results / "claims.md"
    return write_markdown(page, blocks)


def _chapter(paper: Paper, findings: Mapping[Claim, Finding], links: Mapping[str, str]) -> str:
    counts = Counter(findings[claim].verdict for claim in paper.claims)
    tally = ", ".join(f"*{verdict}* for {counts[verdict]}" for verdict in Verdict if counts[verdict])
    main_claim = paper.claims[0]
    answer = f"**Main claim: {findings[main_claim].verdict}.** {main_claim.text}"
    summary = f"{answer} Over all {len(paper.claims)} claims, the verdict is {tally}."
    rows = [_row(claim, findings[claim], links) for claim in paper.claims]
    return "\n\n".join([f"## {paper.title}", summary, paper.caveat, "\n".join([*_HEADER, *rows])])


def _row(claim: Claim, finding: Finding, links: Mapping[str, str]) -> str:
    ours = _MINUS.sub("−", finding.ours)
    texts = [markdown_text(text) for text in (claim.text, claim.where, claim.published, ours)]
    runs = f"`{claim.experiment}`"
    if finding.verdict != Verdict.UNTESTED:
        runs = f"[{runs}]({links[claim.experiment]})"
    return f"| {' | '.join([*texts, f'**{finding.verdict}**', runs])} |"
