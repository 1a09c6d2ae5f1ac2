import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.language.bounds import with_plain_bounds
from claimdesk.language.changes import claimed_change, movements
from claimdesk.language.comparison import Fit, converted, fit
from claimdesk.language.quantities import Bound, quantities


@pytest.mark.parametrize(
    ("phrase", "value", "unit"),
    [
        ("1,250", 1250, ""),
        ("two hundred and five", 205, ""),
        ("twenty-one million", 21e6, ""),
        ("half a million", 5e5, ""),
        ("three quarters of a billion pounds", 7.5e8, "pounds"),
        ("£7bn", 7e9, "pounds"),
        ("US$3.5 billion", 3.5e9, "dollars"),
        ("Rs 2 lakh crore", 2e12, "rupees"),
        ("12,50,000", 1_250_000, ""),
        ("40k", 40_000, ""),
        ("half a mile", 0.5, "mile"),
        ("60 miles an hour", 60, "mile / hour"),
        ("80 square miles", 80, "mile ** 2"),
        ("-5%", -5, "%"),
        ("7 per cent", 7, "%"),
        ("3 percentage points", 3, "percentage points"),
        ("one in five", 20, "%"),
        ("three-quarters", 75, "%"),
    ],
)
def test_an_amount_is_read_in_words_or_digits(phrase, value, unit):
    (found,) = quantities(f"It came to {phrase} in 2019.")
    assert (found.text, found.value, found.unit) == (phrase, pytest.approx(value), unit)


@pytest.mark.parametrize(
    "text",
    [
        "Apollo 11 landed on July 20, 1969 at 20:17.",
        "COVID-19 and 5G came after the 1990s.",
        "They won 3-1 on 4 May, on Route 66.",
        "It is one of the best, in the second half of 2020.",
        "She was the 21st, between 2014 and 2018.",
    ],
)
def test_years_dates_and_ids_are_no_amounts(text):
    assert quantities(text) == []


def test_a_range_is_one_amount_and_a_course_is_two():
    assert [(q.value, q.upper) for q in quantities("between 3 and 5 million")] == [(3e6, 5e6)]
    assert [q.value for q in quantities("from 700 in 2011 to 2,900 in 2021")] == [700, 2900]


@pytest.mark.parametrize(
    ("claimed", "figure", "expected"),
    [
        ("5 km", "3.1 miles", Fit.AGREES),
        ("5 miles", "5 km", Fit.DIFFERS),
        ("three years", "thirty-six months", Fit.AGREES),
        ("weighs 100 kg", "weighs 220 pounds", Fit.AGREES),
        ("under a million", "under fifteen", Fit.CLOSE),
        ("40°C", "104°F", Fit.AGREES),
        ("2°C of warming", "3.6°F of warming", Fit.AGREES),
        ("€900 million", "€0.9bn", Fit.AGREES),
        ("€9m", "€9bn", Fit.DIFFERS),
        ("almost 3,000", "2,870", Fit.AGREES),
        ("over 3,000", "2,870", Fit.DIFFERS),
        ("under 3,000", "3,000", Fit.DIFFERS),
        ("at least 3,000", "3,000", Fit.AGREES),
        ("more than 200", "more than 250", Fit.AGREES),
        ("more than 300", "more than 250", Fit.CLOSE),
        ("under 8 million", "over 7.6 million", Fit.AGREES),
        ("under 8 million", "over 7 million", Fit.CLOSE),
        ("over 8 million", "over 7.6 million", Fit.CLOSE),
        ("120", "more than 250", Fit.DIFFERS),
        ("2,950", "2,870", Fit.CLOSE),
        ("30 seats", "31 seats", Fit.DIFFERS),
        ("a third of them", "34%", Fit.AGREES),
        ("half of them", "34%", Fit.DIFFERS),
    ],
)
def test_a_figure_fits_a_claim_by_its_bound_and_its_rounding(claimed, figure, expected):
    (claimed,), (figure,) = quantities(claimed), quantities(figure)
    assert fit(claimed, converted(figure, claimed.unit)) is expected


def test_currencies_and_kinds_do_not_convert():
    assert [converted(quantities(text)[0], "pounds") for text in ("$5", "5 kg", "5")] == [None] * 3


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("Its debt exceeds £4bn.", "Its debt is more than £4bn."),
        ("Pay surpassed 300 as rent approached 200.", "Pay was more than 300 as rent was nearly 200."),
        ("Deaths have now topped 900.", "Deaths have now been more than 900."),
        ("The fee doesn't exceed $50.", "The fee is not more than $50."),
        ("Turnout crossed the 5,000 mark in May.", "Turnout was more than 5,000 in May."),
        ("It passed 5 laws and crossed the 40 fields.", "It passed 5 laws and crossed the 40 fields."),
        ("It will exceed 5%.", "It will be more than 5%."),
        ("It has 40+ ships and ~300 crew.", "It has at least 40 ships and about 300 crew."),
        ("It lost 20 fishing boats or more.", "It lost at least 20 fishing boats."),
        ("It pays 15% or less.", "It pays at most 15%."),
        ("It is in the top 100.", "It is in the top 100."),
        ("It won 2+2 games, with over 40+ goals.", "It won 2+2 games, with over 40+ goals."),
        ("It has 40 ships or more than that.", "It has 40 ships or more than that."),
    ],
)
def test_a_bound_is_put_as_words_before_its_figure(written, plain):
    assert with_plain_bounds(written) == plain


@given(st.integers(3000, 10**12), st.sampled_from(["", "about ", "at least ", "up to "]), st.sampled_from(["", "$"]))
def test_any_written_number_is_read_back_in_its_place_and_agrees_with_itself(number, bound, currency):
    text = f"They had {bound}{currency}{number:,} last time."
    (found,) = quantities(text)
    assert (found.value, text[found.start : found.end]) == (number, f"{bound}{currency}{number:,}")
    assert fit(found, found) is Fit.AGREES


@given(st.integers(100, 10**9), st.integers(100, 10**9))
def test_a_bound_is_settled_as_arithmetic_would(bound, number):
    (claimed,), (figure,) = quantities(f"more than {bound:,}"), quantities(f"{number:,}")
    assert fit(claimed, figure) is (Fit.AGREES if number > bound else Fit.DIFFERS)


@given(st.lists(st.sampled_from("0 1,000 2.5 -3 2019 half a of and to in million m % $ mile two rose by , .".split())))
def test_no_run_of_number_words_fails_or_overlaps(words):
    text = " ".join(words)
    found = quantities(text)
    assert all(text[q.start : q.end] == q.text for q in found)
    assert all(one.end <= other.start for one, other in zip(found, found[1:], strict=False))  # noqa: RUF007
    claimed_change(text), list(movements(text))


@pytest.mark.parametrize(
    ("claim", "measure", "rises", "value", "bound"),
    [
        ("Rents in Lund went up by a fifth from 2010 to 2020.", "Rents in Lund", True, 20, Bound.ABOUT),
        ("Exports have more than trebled since 2001.", "Exports", True, 3, Bound.MORE_THAN),
        ("Exports grew fivefold from 2001 to 2011.", "Exports", True, 5, Bound.ABOUT),
        ("Lund had 400 fewer buses in 2020 than in 2010.", "Lund buses", False, 400, Bound.EXACTLY),
    ],
)
def test_a_change_is_read_with_its_measure(claim, measure, rises, value, bound):
    change = claimed_change(claim)
    assert (change.measure, change.rises, change.amount.value, change.amount.bound) == (measure, rises, value, bound)


@pytest.mark.parametrize(
    "text",
    [
        "It rose from 300 in 2010 to 450 in 2011.",
        "There were 450 thefts in 2011, up from 300 in 2010.",
        "In 2010 it had 300 and in 2011 it had 450.",
        "It had 450 thefts in 2011, against 300 a year earlier.",
    ],
)
def test_figures_are_put_in_the_order_of_their_years(text):
    assert [(m.first.value, m.last.value, m.years) for m in movements(text)] == [(300, 450, (2010, 2011))]
