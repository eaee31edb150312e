"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Corpora = Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Tagged files, folders or zips.")]
Column = Annotated[str | None, typer.Option(help="The tag column: upos, xpos, a header's name, or a number from 1.")]
WordColumn = Annotated[str | None, typer.Option(help="The word column, by name or number.")]
Format = Annotated[
    str | None,
    typer.Option(help="conllu, tsv, csv, vertical, slash, underscore, tcf, tei or ddc. By default, by extension."),
]
Encoding = Annotated[str, typer.Option(help="The encoding of the files.")]
OutputFormat = Annotated[
    str | None,
    typer.Option(help="conllu, tsv, csv, vertical, slash or underscore. By default, by extension or as the input."),
]
Trust = Annotated[bool, typer.Option("--trust", help="Add the trust in each tag.")]
NBest = Annotated[int, typer.Option(min=0, max=100, metavar="N", help="Add each word's N best tags.")]
TagMap = Annotated[
    str | None, typer.Option("--map", metavar="FILE", help="Rename the systems' tags: lines of old TAB new.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write all tables and figures as one page.")]
Preset = Annotated[str, typer.Option(help="best, fast or thesis; or the taggers and combiners of any experiment.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change the preset, as in `efbench run`.")
]
ConfigDir = Annotated[
    Path | None, typer.Option("--config-dir", help="A folder of your own options, which come before ours.")
]
Folds = Annotated[int, typer.Option(min=2, help="Folds of the cross-validation.")]
ByDocument = Annotated[bool, typer.Option("--by-document", help="Keep documents whole in the folds.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of all random choices.")]
Jobs = Annotated[int, typer.Option(help="Processes to use; -1 is one per core.")]
