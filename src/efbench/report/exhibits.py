"""What a report consists of, before it takes the form of any file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """The frame's index labels the rows. Numbers show two decimals unless `formats` has one for their column."""

    name: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Figure:
    """`draw` puts the frame on a matplotlib figure."""

    name: str
    title: str
    frame: pd.DataFrame
    draw: Callable[[Any, pd.DataFrame], None]
    note: str = ""


@dataclass(frozen=True, eq=False)
class Section:
    """Exhibits from one set of runs. Their files go in the subfolder `folder`, if there is one."""

    heading: str
    folder: str
    about: str
    exhibits: list[Table | Figure]


COUNT, SIGNED, P_VALUE = ",.0f", "+.2f", ".4f"
