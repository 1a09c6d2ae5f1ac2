"""The role that each of a claim's places, periods and figures plays, told from the prepositions before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.figure_roles import Figures, with_whole_figures
from claimdesk.language.statistics.measures import GROWTH, RATE, Measure, better_way, terms_of_kind
from claimdesk.language.statistics.period_roles import Periods
from claimdesk.language.statistics.places import WORLD, Place, group
from claimdesk.language.statistics.times import Earlier, Now
from claimdesk.language.statistics.tokens import (
    CHANGES,
    COMPARATIVES,
    SUPERLATIVES,
    Cue,
    Multiple,
    Ordinal,
    Signs,
    Token,
    as_ratio,
)
from claimdesk.language.statistics.unread import need, only
from claimdesk.language.units import PERCENT
from claimdesk.records.tables import Period


@dataclass(frozen=True, slots=True)
class Roles:
    """The claim is about `place` at `when`, and sets that against a `rival` or a `base` period.

    `level` and `base_level` are the figures given for the two, and `amount` or `times` how far apart they are.
    `change`, `comparative` and `superlative` are 1 for up and -1 for down. A run of years may have its own `end`.
    """

    place: str
    rival: str | None
    when: Period | None
    base: Period | Earlier | None
    end: Period | None
    opens_with_base: bool
    says_now: bool
    level: Quantity | None
    base_level: Quantity | None
    amount: Quantity | None
    times: Quantity | None
    change: int
    comparative: int
    superlative: int
    position: int
    cues: frozenset[str]

    def has(self, cue: str) -> bool:
        return cue in self.cues

    @classmethod
    def of(cls, found: Sequence[Token], measure: Measure) -> "Roles":
        found = with_whole_figures(found)
        if measure.terms & terms_of_kind("inward"):
            found = [replace(token, links=token.links - {"to"}) if token.place else token for token in found]
        cues = {token.value.name for token in found if isinstance(token.value, Cue)}
        change, comparative, superlative = (
            _sign(cues, kind, better_way(measure.terms)) for kind in (CHANGES, COMPARATIVES, SUPERLATIVES)
        )
        if cues & {"unrivalled", "unmatched"} and comparative:
            superlative, comparative = comparative, 0
        ordinal = only([token.value for token in found if isinstance(token.value, Ordinal)])
        if ordinal and not (superlative or change or comparative):  # "It ranks fifth", from the top most likely
            superlative = 1
            cues.add("unsure")
        if any(token.links & {"to", "in"} for token in found if token.is_one_of(SUPERLATIVES) or token.is_lasting):
            cues.add("arrives")  # "fell to its lowest", "fell to a 20-year low"
        change, times = _multiple(found, change)
        if change or comparative or superlative or times:
            cues -= _adjectives(found)

        says_now = any(isinstance(token.value, Now) for token in found)
        is_relation = bool(change or comparative or times)
        place, rival, rival_is_first = _places(found, is_ranked=bool(superlative), is_relation=is_relation)
        if "unrivalled" in cues:
            rival = rival or WORLD
        rival_at = None if rival is None or superlative else 0 if rival_is_first else 1
        periods = Periods.of(found, is_change=bool(change), is_run=bool(superlative), rival_at=rival_at)
        if any(isinstance(token.value, Period) and token.links & {"by", "to"} for token in found):
            cues.add("by then")
        is_of_two = rival is not None or periods.base is not None
        figures = Figures.of(found, is_of_two=is_of_two, is_swapped=rival_is_first or periods.base_is_first)
        need(not periods.is_a_list or bool(figures.base_level or rival) or says_now)
        stands_alone = not (is_relation or figures.base_level or superlative)
        if (share := figures.level) and share.unit == PERCENT and stands_alone:
            # As in "half of Spain's" and "30% of the world's".
            is_of_the_rival = any(token.links == {"of"} and token.place == rival for token in found if rival)
            if is_of_the_rival or (share.step == 0 and (rival or periods.is_compared)):
                times, figures = as_ratio(share), Figures()
                cues |= {"share"} if rival and group(rival) else set()
        return cls(
            place=place,
            rival=rival,
            when=periods.when,
            base=periods.base,
            end=periods.end,
            opens_with_base=periods.opens_with_base,
            says_now=says_now,
            level=figures.level,
            base_level=figures.base_level,
            amount=figures.amount,
            times=times,
            change=change,
            comparative=comparative,
            superlative=superlative,
            position=ordinal.number if ordinal else 1,
            cues=frozenset(cues),
        )


def _multiple(found: Sequence[Token], change: int) -> tuple[int, Quantity | None]:
    """The sign of the change, which "doubled" gives by itself, and the multiple."""
    token = only([token for token in found if isinstance(token.value, Multiple)])
    if token is None or not isinstance(token.value, Multiple):
        return change, None
    times = token.value.times
    if not token.value.is_change and (not change or "to" in token.links):
        return change, times
    change = change or (1 if times.value > 1 else -1)
    need(times.value > 1 or (change < 0 and times.value == 0.5))
    return change, replace(times, value=max(times.value, 1 / times.value))  # "more than halved" is a greater fall


def _adjectives(found: Sequence[Token]) -> set[str]:
    """ "Annual emissions rose 20%" says nothing of each year, and "average pay" nothing of a mean over years."""
    cues = {"average", "yearly"}
    for position, token in enumerate(found):
        if isinstance(token.value, Cue) and token.value.name in cues:
            noun = next((later for later in found[position:] if later.value not in [*map(Cue, cues)]), Token(GROWTH))
            is_adjective = isinstance(noun.value, str | Place) and noun.value not in (GROWTH, RATE)
            if not (is_adjective and noun.links <= token.links):
                cues.discard(token.value.name)
    return cues


def _sign(cues: set[str], kind: Signs, better: int) -> int:
    plain, judging = kind
    signs = {plain[cue] for cue in cues & plain.keys()} | {better * judging[cue] for cue in cues & judging.keys()}
    need(0 not in signs)
    return only(list(signs)) or 0


def _places(found: Sequence[Token], *, is_ranked: bool, is_relation: bool) -> tuple[str, str | None, bool]:
    """The claim's own place, the one that it is set against or ranked within, and whether that one is named first."""
    links: dict[str, frozenset[str]] = {}
    for token in found:
        if isinstance(token.value, Place):
            # "Exports to China" and "migrants from Mexico" are not figures of those places.
            need(not token.value.is_ambiguous and token.links <= {"in", "of", "on", "than"})
            links.setdefault(token.value.key, token.links)
    need(len(links) in (1, 2))
    first, *others = links
    if not others:
        need("than" not in links[first])
        return first, None, False
    (second,) = others
    if is_ranked:
        need((group(first) is None) != (group(second) is None))
        return (second, first, False) if group(first) else (first, second, False)
    if "than" in links[first]:
        return second, first, True
    need("than" in links[second] or not is_relation or any(isinstance(token.value, Multiple) for token in found))
    return first, second, False
