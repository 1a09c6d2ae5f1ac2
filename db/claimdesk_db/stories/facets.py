"""Facets: short labels such as "topic:health" for the filters that a claim or a story passes.

A story has the facets of all its claims, so one index serves any mix of filters.
"""

from enum import StrEnum
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, Text, case, cast, func, literal, select
from sqlalchemy.dialects.postgresql import array

from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.matches import FACT_CHECKED


class Facet(StrEnum):
    STATE = "state:"
    LABEL = "label:"
    TOPIC = "topic:"
    LANGUAGE = "language:"
    SOURCE = "source:"
    ASSIGNEE = "assignee:"
    CHECKED = "checked"
    # These hold of a story as a whole.
    STORY_STATE = "story:"
    UNASSIGNED = "unassigned"
    UNCHECKED = "unchecked"

    def of(self, value: object) -> str:
        return f"{self}{value}"

    def of_column(self, column: ColumnElement[Any]) -> ColumnElement[str]:
        """Null where the column is."""
        return literal(self.value, Text).concat(cast(column, Text))


def of_claim() -> ColumnElement[Any]:
    """A claim's facets, as an array. A review stays published while its correction is under way."""
    single = array(
        [
            Facet.STATE.of_column(claim.c.state),
            case((claim.c.published_id.is_not(None), Facet.STATE.of("published"))),
            Facet.LABEL.of_column(claim.c.label),
            Facet.TOPIC.of_column(claim.c.topic),
            Facet.LANGUAGE.of_column(claim.c.language),
            Facet.ASSIGNEE.of_column(claim.c.assignee_id),
            case((FACT_CHECKED.correlate(claim), Facet.CHECKED.value)),
        ]
    )
    names = func.unnest(claim.c.sources).table_valued("name").render_derived()
    sources = select(Facet.SOURCE.of_column(names.c.name)).correlate_except(names)
    return func.array_cat(func.array_remove(single, None), func.array(sources.scalar_subquery()), type_=ARRAY(Text))


def of_story(of_claims: Any, state: ColumnElement[str], assignee_id: ColumnElement[int]) -> ColumnElement[Any]:
    """A story's facets, from the distinct ones of its claims."""
    whole = array(
        [
            Facet.STORY_STATE.of_column(state),
            case((assignee_id.is_(None), Facet.UNASSIGNED.value)),
            case((func.array_position(of_claims, Facet.CHECKED.value).is_(None), Facet.UNCHECKED.value)),
        ]
    )
    return func.array_cat(of_claims, func.array_remove(whole, None))
