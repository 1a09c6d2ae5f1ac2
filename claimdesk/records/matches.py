"""How an earlier fact-check bears on a claim."""

from enum import StrEnum


class Relation(StrEnum):
    """What the checked claim is to this one. The rating of a related claim says nothing about this one."""

    SAME = "same"
    OPPOSITE = "opposite"
    RELATED = "related"
