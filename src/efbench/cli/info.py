"""`efbench info`."""

import json

import click

import efbench
from efbench.cli import options as o


@click.command()
@click.argument("model", help="A file from `efbench train` or `efbench combine --save`, or ud:NAME.")
@o.json
def info(model: str, as_json: bool) -> None:
    """Describe a model: its layers and tagsets, its data, its accuracy, and a sentence for a methods section."""
    described = efbench.info(model)
    print(json.dumps(described.to_dict(), ensure_ascii=False, indent=2) if as_json else described)
