"""How an earlier fact-check bears on a claim, and where a claim belongs among others."""

from dataclasses import dataclass
from enum import StrEnum


class Relation(StrEnum):
    """What the checked claim is to this one. The rating of a related claim says nothing about this one."""

    SAME = "same"
    OPPOSITE = "opposite"
    RELATED = "related"


class Space(StrEnum):
    """The model that made a vector. Only vectors of one space can be compared."""

    QUICK = "quick"
    MULTILINGUAL = "multilingual"


@dataclass(frozen=True, slots=True)
class Place:
    """A story, and a side in it. Texts of one story deny each other if they differ in `opposite`."""

    story: int
    opposite: bool = False
