"""Evidence from a table, on a claim's page and in a review."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from claimdesk.records.charts import Chart, Line, Point
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk_dashboard.charts import plot
from claimdesk_db.desk import claims
from pages import Tab, assert_accessible
from support import a_verdict, claims_of, query, store_verdict

POINTS = tuple(Point(str(2010 + n), 2010 + n, 3000 - 100 * n, used=n in (0, 10)) for n in range(11))
CHART = Chart("", (Line("<b>Kenya</b>", POINTS),), claimed=(Point("2020", 2020, 1500),))
SUM = "Kenya: 2,000 in 2020 is 33.3% below 3,000 in 2010."
EVIDENCE = Evidence("KNBS: Homicides", SUM, provider="corpus", score=1, bearing=Bearing.AGAINST, chart=CHART)


def store(database):
    (id,) = claims_of(database, "Murders in Kenya halved between 2010 and 2020.")
    store_verdict(database, id, replace(a_verdict(), evidence=(EVIDENCE,), working=SUM))
    return id


def test_the_page_shows_the_chart_its_cells_and_the_claimed_figure(tab, database):
    tab.goto(f"/claims/{store(database)}")
    described = tab.locator(".series svg").get_attribute("aria-label")
    assert "from 3,000 in 2010 to 2,000 in 2020. Claimed: 1,500" in described
    assert (tab.locator(".series circle").count(), tab.locator(".series path.claimed").count()) == (2, 1)
    tab.get_by_text("The cells").click()
    assert tab.locator(".series mark").all_inner_texts() == ["2,000", "3,000"]
    assert tab.locator(".series .key").first.inner_text() == "<b>Kenya</b>"
    assert_accessible(tab)


def test_a_review_cites_the_sum_and_keeps_the_chart(client, database):
    page = Tab(client, f"/claims/{store(database)}").fill(rating="False", rationale="It fell by a third.")
    assert f"KNBS: Homicides {SUM}" in page.press("Save review").text("saved-review")
    ((review_id,),) = query(database, "SELECT id FROM review")
    with database.transaction() as connection:
        assert [cited.chart for cited in claims.reviews(connection, [review_id])[review_id].evidence] == [CHART]


@given(st.lists(st.floats(-1e15, 1e15).map(lambda value: float(f"{value:.6f}")), min_size=1, max_size=30))
def test_every_figure_is_drawn_inside_the_chart(values):
    points = tuple(Point("", 2000 + month / 12, float(f"{value:.10g}")) for month, value in enumerate(values))
    drawn = plot(Chart("", (Line("Kenya", points),)))
    assert all(drawn.left <= dot.x <= drawn.right and 0 <= dot.y <= drawn.height for dot in drawn.lines[0])
    assert drawn.years
