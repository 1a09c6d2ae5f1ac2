"""Which of a claim's figures is a level, which the level that it is set against, and which the gap between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from claimdesk.language.quantities import Bound, Quantity
from claimdesk.language.statistics.measures import MARKS, scale_of
from claimdesk.language.statistics.places import Place
from claimdesk.language.statistics.tokens import CHANGES, COMPARATIVES, OPENS, Cue, Token
from claimdesk.language.statistics.unread import need, only
from claimdesk.language.units import PERCENT, POINTS, conversion

# "It rose above 5%" gives a level, and "it rose over 5%" the size of the rise.
_PASSING = ("above", "below", "under", "just above", "just below", "well above", "well below")


@dataclass(frozen=True, slots=True)
class Figures:
    level: Quantity | None = None
    base_level: Quantity | None = None
    amount: Quantity | None = None

    @classmethod
    def of(cls, found: Sequence[Token], *, is_of_two: bool, is_swapped: bool) -> "Figures":
        """Two levels that have no prepositions go with the claim's two places or periods, in order."""
        need(not _is_share_of_the_measure(found))
        levels: list[Quantity] = []
        bases: list[Quantity] = []
        amounts: list[Quantity] = []
        is_moving = False  # whether this clause has had its verb of change
        for token, after in pairwise([*found, Token("")]):
            is_moving = token.is_one_of(CHANGES) or (is_moving and token.value != Cue("pause"))
            if not isinstance(figure := token.value, Quantity):
                continue
            # As in "5% higher" and "a 5% rise", but not "26% up from 8%".
            is_a_size = after.is_one_of(COMPARATIVES) or (after.is_one_of(CHANGES) and len(_figures(found)) == 1)
            need(figure.upper is not None or not figure.text.lower().startswith("between"))  # half of a range
            if token.links & OPENS:
                bases.append(figure)
            elif token.links & {"to", "in"} or figure.text.lower().startswith(_PASSING):
                levels.append(figure)
            elif "by" in token.links or (is_moving and not amounts) or (is_a_size and not after.links):
                amounts.append(figure)
            else:
                levels.append(figure)
        if len(levels) == 2 and not bases and is_of_two:
            bases.append(levels.pop(0 if is_swapped else 1))
        level, base = only(levels), only(bases)
        if level and base:
            base = _completed(base, level)
            need(not level.unit or conversion(base.unit, level.unit) is not None)
        return cls(level, base, only(amounts))


def _is_share_of_the_measure(found: Sequence[Token]) -> bool:
    """ "Half of Spain's unemployed" is no rate of unemployment."""
    terms = {token.value for token in found if isinstance(token.value, str)}.difference(MARKS)
    for position, (figure, whole) in enumerate(pairwise(found), 1):
        if isinstance(figure.value, Quantity) and figure.value.unit == PERCENT and whole.links == {"of"}:
            is_possessive = isinstance(whole.value, Place) and not whole.value.is_people
            noun = found[min(position + is_possessive, len(found) - 1)].value
            return terms == {noun} and len({token.place for token in found} - {None}) == 1
    return False


def _completed(base: Quantity, level: Quantity) -> Quantity:
    """The first figure of "from 8 to 26 per cent" or "from 47 to 49 million", with what the second says for both."""
    is_bare = base.text[-1].isdigit() and abs(base.value) < 1000
    scale = scale_of(level.text) if is_bare else 1
    return replace(base, value=base.value * scale, step=base.step * scale, unit=base.unit or level.unit)


def _figures(found: Sequence[Token]) -> list[Token]:
    return [token for token in found if isinstance(token.value, Quantity)]


def with_whole_figures(found: Sequence[Token]) -> list[Token]:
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
