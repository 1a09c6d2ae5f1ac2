"""Which of a claim's periods it is about, and which it looks back to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.times import Earlier, Lasting, Now
from claimdesk.language.statistics.tokens import OPENS, Multiple, Token
from claimdesk.language.statistics.unread import Unread, need, only
from claimdesk.records.tables import Period


@dataclass(frozen=True, slots=True)
class Periods:
    """The claim is about `when`, and looks back to `base`. A run of years that takes `when` in has its own `end`.

    It `is_a_list` where no preposition sets one against the other: "in 2021 and 2022".
    """

    when: Period | None = None
    base: Period | Earlier | None = None
    end: Period | None = None
    opens_with_base: bool = False
    base_is_first: bool = False
    is_compared: bool = False
    is_a_list: bool = False

    @classmethod
    def of(cls, found: Sequence[Token], *, is_change: bool, is_run: bool, rival_at: int | None) -> "Periods":
        """Of two periods that have no prepositions, the base is the earlier, or else the one `rival_at`."""
        times = [
            Token(token.value, token.links | _implied_links(before, token))
            for before, token in pairwise([Token(""), *found])
            if isinstance(token.value, Period | Earlier | Lasting | Now)
        ]
        named = [token for token in times if not token.is_lasting]
        if len(named) == 2 and all(isinstance(token.value, Period) for token in named) and not is_run:
            times = named  # "in just five years, from 2010 to 2015"
        opening = [token for token in times if token.links & OPENS or isinstance(token.value, Earlier | Lasting)]
        if not opening and len(times) == 2:
            earliest = min(times, key=lambda token: _period(token) or Period(9999))
            opening = [earliest if rival_at is None else times[rival_at]]
        base = only(opening)
        others = [token for token in times if token is not base]
        if base is None:
            need(not any("to" in token.links for token in others) or is_change)
            return cls(_period(only(others)))
        if isinstance(base.value, Earlier) and base.value.years < 0:  # "8% in 2007, and 26% six years later"
            if (first := _period(only(others))) is None:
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
        when = _period(only(others))
        need(when != earlier or end is not None)
        return cls(
            when=when,
            base=earlier,
            end=end,
            opens_with_base="from" in base.links or (isinstance(earlier, Period) and "to" in times[-1].links),
            base_is_first=base is times[0] and bool(others),
            is_compared="than" in base.links,
            is_a_list=isinstance(earlier, Period) and not any(token.links & {*OPENS, "to", "by"} for token in times),
        )


def _implied_links(before: Token, time: Token) -> frozenset[str]:
    """What makes a period the base in "down from 8% in 2007", "half its 2007 level" and "down 5% on 2007"."""
    need(time.links != {"over"})  # "up 5% over 2007" may mean during it, or against it
    if "on" in time.links or (isinstance(before.value, Multiple) and not before.value.is_change and not time.links):
        return frozenset(["than"])
    is_its_date = isinstance(before.value, Quantity) and time.links <= {"in", "of"} and not time.is_lasting
    return before.links & OPENS if is_its_date else frozenset()


def _period(token: Token | None) -> Period | None:
    return token.value if token and isinstance(token.value, Period) else None
