"""The role that each of a claim's places, periods and figures plays, told from the prepositions before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from claimdesk.language.quantities import Bound, Quantity
from claimdesk.language.statistics.measures import GROWTH, RATE, Measure, better_way, scale_of
from claimdesk.language.statistics.places import WORLD, Place, group
from claimdesk.language.statistics.times import Earlier, Lasting, Now
from claimdesk.language.statistics.tokens import Cue, Multiple, Ordinal, Token, as_ratio
from claimdesk.language.units import PERCENT, POINTS
from claimdesk.records.tables import Period

Item = TypeVar("Item")

# Cues with their signs. Those in the second of each pair depend on whether more of the measure is better.
_CHANGES = {"rose": 1, "fell": -1}, {"improved": 1, "worsened": -1}
_COMPARATIVES = {"higher": 1, "passed": 1, "overtook": 1, "lower": -1}, {"better": 1, "worse": -1}
_SUPERLATIVES = {"highest": 1, "lowest": -1}, {"best": 1, "worst": -1}
_OPENS = frozenset(["from", "since", "than"])
# "It rose above 5%" gives a level, and "it rose over 5%" the size of the rise.
_PASSING = ("above", "below", "under", "just above", "just below", "well above", "well below")


class Unread(Exception):
    """The claim's words fit no known pattern."""


def need(condition: bool) -> None:
    if not condition:
        raise Unread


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
        found = _joined(found)
        cues = {token.value.name for token in found if isinstance(token.value, Cue)}
        change, comparative, superlative = (
            _sign(cues, kind, better_way(measure.terms)) for kind in (_CHANGES, _COMPARATIVES, _SUPERLATIVES)
        )
        if cues & {"unrivalled", "unmatched"} and comparative:
            superlative, comparative = comparative, 0
        if any(token.links & {"to", "in"} for token in found if _is_one_of(token, _SUPERLATIVES) or _is_lasting(token)):
            cues.add("arrives")  # "fell to its lowest", "fell to a 20-year low"
        times = None
        if (token := _only([t for t in found if isinstance(t.value, Multiple)])) and isinstance(token.value, Multiple):
            times = token.value.times
            if token.value.is_change or (change and "to" not in token.links):
                change = change or (1 if times.value > 1 else -1)
                need(times.value > 1 or (change < 0 and times.value == 0.5))
                times = replace(times, value=max(times.value, 1 / times.value))  # "more than halved" is a greater fall
        if change or comparative or superlative or times:
            cues -= _adjectives(found)

        is_relation = bool(change or comparative or times)
        place, rival, rival_is_first = _places(found, is_ranked=bool(superlative), is_relation=is_relation)
        if "unrivalled" in cues:
            rival = rival or WORLD
        rival_at = None if rival is None or superlative else 0 if rival_is_first else 1
        periods = _Periods.of(found, is_change=bool(change), is_run=bool(superlative), rival_at=rival_at)
        if any(isinstance(token.value, Period) and token.links & {"by", "to"} for token in found):
            cues.add("by then")
        figures = _Figures.of(found, is_swapped=rival_is_first or periods.base_is_first)
        stands_alone = not (is_relation or figures.base_level or superlative)
        if (share := figures.level) and share.unit == PERCENT and stands_alone:
            # As in "half of Spain's" and "30% of the world's".
            is_of_the_rival = any(token.links == {"of"} and _key(token) == rival for token in found if rival)
            if is_of_the_rival or (share.step == 0 and (rival or periods.is_compared)):
                times, figures = as_ratio(share), _Figures(None, None, None)
        ordinal = _only([token.value for token in found if isinstance(token.value, Ordinal)])
        return cls(
            place=place,
            rival=rival,
            when=periods.when,
            base=periods.base,
            end=periods.end,
            opens_with_base=periods.opens_with_base,
            says_now=any(isinstance(token.value, Now) for token in found),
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


def _joined(found: Sequence[Token]) -> list[Token]:
    """With "minus 3%", "3 points" and "exceeded 3%" each as one figure."""
    joined: list[Token] = []
    for token in found:
        last, value = joined[-1] if joined else Token(""), token.value
        if last.value == Cue("minus") and isinstance(value, Quantity):
            joined[-1] = replace(token, value=replace(value, value=-value.value))
        elif last.value == Cue("passed") and isinstance(value, Quantity) and value.bound is Bound.EXACTLY:
            figure = replace(value, text=f"above {value.text}", bound=Bound.AT_LEAST)
            joined[-1:] = [Token(Cue("reached")), Token(figure)]
        elif last.value == Cue("as") and isinstance(value, Quantity):  # "as high as 3%"
            joined[-1:] = [Token(Cue("reached")), Token(value, frozenset(["in"]))]
        elif value == Cue("doubledigit"):
            joined.append(replace(token, value=Quantity("double digits", 0, 10, PERCENT, Bound.AT_LEAST)))
        elif value == Cue("points") and isinstance(last.value, Quantity) and last.value.unit in ("", PERCENT):
            joined[-1] = replace(last, value=replace(last.value, text=f"{last.value.text} points", unit=POINTS))
        else:
            joined.append(token)
    need(all(token.value not in (Cue("minus"), Cue("points")) for token in joined))
    return joined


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


def _only(values: Sequence[Item]) -> Item | None:
    need(len(values) <= 1)
    return values[0] if values else None


def _is_one_of(token: Token, kind: tuple[dict[str, int], dict[str, int]]) -> bool:
    return isinstance(token.value, Cue) and any(token.value.name in names for names in kind)


def _key(token: Token) -> str | None:
    return token.value.key if isinstance(token.value, Place) else None


def _is_lasting(token: Token) -> bool:
    return isinstance(token.value, Lasting)


def _sign(cues: set[str], kind: tuple[dict[str, int], dict[str, int]], better: int) -> int:
    plain, judging = kind
    signs = {plain[cue] for cue in cues & plain.keys()} | {better * judging[cue] for cue in cues & judging.keys()}
    need(0 not in signs)
    return _only(list(signs)) or 0


def _places(found: Sequence[Token], *, is_ranked: bool, is_relation: bool) -> tuple[str, str | None, bool]:
    """The claim's own place, the one that it is set against or ranked within, and whether that one is named first."""
    links: dict[str, frozenset[str]] = {}
    for token in found:
        if isinstance(token.value, Place):
            # "Exports to China" and "migrants from Mexico" are not figures of those places.
            need(not token.value.is_ambiguous and token.links <= {"in", "of", "than"})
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


@dataclass(frozen=True, slots=True)
class _Periods:
    when: Period | None = None
    base: Period | Earlier | None = None
    end: Period | None = None
    opens_with_base: bool = False
    base_is_first: bool = False
    is_compared: bool = False

    @classmethod
    def of(cls, found: Sequence[Token], *, is_change: bool, is_run: bool, rival_at: int | None) -> "_Periods":
        """Of two periods that have no prepositions, the base is the earlier, or else the one `rival_at`."""
        times = [
            Token(token.value, token.links | _implied_links(before, token))
            for before, token in pairwise([Token(""), *found])
            if isinstance(token.value, Period | Earlier | Lasting | Now)
        ]
        named = [token for token in times if not _is_lasting(token)]
        if len(named) == 2 and all(isinstance(token.value, Period) for token in named):
            times = named if is_change else times  # "in just five years, from 2010 to 2015"
        opening = [token for token in times if token.links & _OPENS or isinstance(token.value, Earlier | Lasting)]
        if not opening and len(times) == 2:
            earliest = min(times, key=lambda token: _period(token) or Period(9999))
            opening = [earliest if rival_at is None else times[rival_at]]
        base = _only(opening)
        others = [token for token in times if token is not base]
        if base is None:
            need(not any("to" in token.links for token in others) or is_change)
            return cls(_period(_only(others)))
        if isinstance(base.value, Earlier) and base.value.years < 0:  # "8% in 2007, and 26% six years later"
            if (first := _period(_only(others))) is None:
                raise Unread
            return cls(first._replace(year=first.year - base.value.years), first, base_is_first=True)
        end = None
        if is_run and "from" in base.links:
            need(len(others) == 2 and base is not times[-1])
            closing = times[times.index(base) + 1]
            end, others = _period(closing), [token for token in others if token is not closing]
        earlier = Earlier(base.value.years) if isinstance(base.value, Lasting) else base.value
        if not isinstance(earlier, Period | Earlier):
            raise Unread
        when = _period(_only(others))
        need(when != earlier or end is not None)
        return cls(when, earlier, end, "from" in base.links, base is times[0] and bool(others), "than" in base.links)


def _implied_links(before: Token, time: Token) -> frozenset[str]:
    """What makes a period the base in "down from 8% in 2007", "half its 2007 level" and "down 5% on 2007"."""
    need(time.links != {"over"})  # "up 5% over 2007" may mean during it, or against it
    if "on" in time.links or (isinstance(before.value, Multiple) and not before.value.is_change and not time.links):
        return frozenset(["than"])
    is_its_date = isinstance(before.value, Quantity) and time.links <= {"in", "of"} and not _is_lasting(time)
    return before.links & _OPENS if is_its_date else frozenset()


def _period(token: Token | None) -> Period | None:
    return token.value if token and isinstance(token.value, Period) else None


@dataclass(frozen=True, slots=True)
class _Figures:
    level: Quantity | None
    base_level: Quantity | None
    amount: Quantity | None

    @classmethod
    def of(cls, found: Sequence[Token], *, is_swapped: bool) -> "_Figures":
        """Two levels that have no prepositions go with their places or periods, in order."""
        levels: list[Quantity] = []
        bases: list[Quantity] = []
        amounts: list[Quantity] = []
        is_moving = False  # whether this clause has had its verb of change
        for token, after in pairwise([*found, Token("")]):
            is_moving = _is_one_of(token, _CHANGES) or (is_moving and token.value != Cue("pause"))
            if not isinstance(figure := token.value, Quantity):
                continue
            # As in "5% higher" and "a 5% rise", but not "26% up from 8%".
            is_a_size = _is_one_of(after, _COMPARATIVES) or (_is_one_of(after, _CHANGES) and len(_figures(found)) == 1)
            if token.links & _OPENS:
                bases.append(figure)
            elif token.links & {"to", "in"} or figure.text.lower().startswith(_PASSING):
                levels.append(figure)
            elif "by" in token.links or (is_moving and not amounts) or (is_a_size and not after.links):
                amounts.append(figure)
            else:
                levels.append(figure)
        if len(levels) == 2 and not bases:
            bases.append(levels.pop(0 if is_swapped else 1))
        level, base = _only(levels), _only(bases)
        return cls(level, _completed(base, level) if level and base else base, _only(amounts))


def _completed(base: Quantity, level: Quantity) -> Quantity:
    """The first figure of "from 8 to 26 per cent" or "from 47 to 49 million", with what the second says for both."""
    is_bare = base.text[-1].isdigit() and abs(base.value) < 1000
    scale = scale_of(level.text) if is_bare else 1
    return replace(base, value=base.value * scale, step=base.step * scale, unit=base.unit or level.unit)


def _figures(found: Sequence[Token]) -> list[Token]:
    return [token for token in found if isinstance(token.value, Quantity)]
