"""Claims against tables of invented figures."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk import Checker, Page, edit_corpus
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.tables.catalogue import catalogue_of
from claimdesk.readers.files import InputFile
from claimdesk.readers.trusted import TrustedReader
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.tables.verifier import from_tables, verify_with_tables

TODAY = datetime(2016, 6, 1, tzinfo=UTC)
FIGURES = """Source: Statistics Office
Country,Indicator,2010,2011,2012,2013,2014,2015
Spain,Unemployment rate (%),8,14,20,26,24.4,23
France,Unemployment rate (%),9,9,9.5,10,10.2,10.3
Germany,Unemployment rate (%),7,6,5.5,5.2,5,4.6
Italy,Unemployment rate (%),8.4,,10.6,12,12.6,11.9
Canada,Unemployment rate (%),8,7.5,7.3,7.1,6.9,6.9
Japan,Unemployment rate (%),5,4.5,4.3,4,3.6,3.4
United Kingdom,Unemployment rate (%),7.8,8,7.9,7.5,6.1,5.3
United States,Unemployment rate (%),9.6,8.9,8.1,7.4,6.2,5.3
Georgia,Unemployment rate (%),20,20,20,20,20,20
Kenya,Homicides,3000,2900,2600,2400,2200,2000
Ghana,Homicides,1500,1500,1600,1600,1700,1800
Kenya,Population (millions),40,41,42,43,44,45
Ghana,Population (millions),20,20.4,20.8,21.2,21.6,22
Kenya,"Inflation, consumer prices (annual %)",4,14,10,6,6,7
Kenya,GDP growth (annual %),8,5,4.6,3.8,-3,5
Kenya,GDP per capita (current US$),1000,1100,1250,1350,1450,1500
Japan,Life expectancy at birth (years),82.8,82.6,83.1,83.3,83.6,83.8
Kenya,Life expectancy at birth (years),60,61,61.5,62,62.5,63
Kenya,"Mortality rate, infant (per 1,000 live births)",50,46,43,40,38,35
Kenya,CO2 emissions (kt),11000,12000,12500,13500,14500,16000
Kenya,Military expenditure (% of GDP),1.6,1.5,1.7,1.6,1.3,1.3
Kenya,"Literacy rate, youth (%)",80,81,82,83,84,85
Kenya,Exports of goods and services ($ billion),9,9,10,10,11,10
Kenya,Central government debt (% of GDP),40,40,41,44,48,52
Port Ellery,Burglaries,400,380,300,250,220,200
"""
SUPPORTED = """
Spain's jobless rate hit 26% in 2013.
One in four Spaniards was out of work in 2014.
Friends, let me be clear: Spanish unemployment was a staggering 26 per cent in 2013! What a disgrace. #jobs
uk unemployment was 5.3% last year
Unemployment in the U.S. is about 5%.
Unemployment in Spain topped 25% in 2013.
In 2013, unemployment in Spain was 26%, up from 8% in 2010.
From 2010 to 2013 Spanish unemployment soared from 8 to 26 percent.
Unemployment in Spain more than tripled between 2010 and 2013.
Unemployment in Spain rose by 18 points between 2010 and 2013.
Unemployment in Spain stayed above 20% from 2013 to 2015.
Unemployment in Spain averaged 24.5% between 2013 and 2015.
Germany's unemployment fell every year from 2010 to 2015.
Unemployment was lower in Germany than in France in 2014.
In 2013 Spain's unemployment rate was five times Germany's.
Germany's unemployment in 2015 was less than half of France's.
Unemployment was 26% in Spain and 10% in France in 2013.
Japan had the lowest unemployment in the G7 in 2014.
France had the second-highest jobless rate in the G7 in 2014.
German unemployment fell to a five-year low in 2015.
Between 2010 and 2015, unemployment in Spain was lowest in 2010.
Unemployment in Spain peaked at 26% in 2013.
Murders in Kenya have fallen by a third since 2010.
Kenya recorded 1,000 fewer homicides in 2015 than in 2010.
Kenya had more murders than Ghana in 2015.
Ghana had a higher murder rate than Kenya in 2015.
There were 7.5 homicides per 100,000 people in Kenya in 2010.
Kenya was home to 45 million people in 2015.
Kenya's population grew from 40 to 45 million between 2010 and 2015.
Population growth in Kenya was 2.5% in 2011.
Prices in Kenya rose 14% in 2011.
The cost of living in Kenya went up by about 50% between 2010 and 2015.
Kenya's economy grew by 4.6% in 2012.
Kenya's economy shrank 3% in 2014.
GDP growth in Kenya was minus 3% in 2014.
Kenya's economy grew by 4.5% a year between 2010 and 2013.
GDP per head in Kenya was $1,500 in 2015.
A baby born in Japan in 2015 could expect to live to 84.
Japanese people lived 21 years longer than Kenyans in 2015.
In 2010, 50 out of every 1,000 Kenyan babies died before their first birthday.
One in twenty babies died in Kenya in 2010.
Kenya pumped out 16 million tonnes of carbon dioxide in 2015.
Annual carbon emissions in Kenya rose by 45% between 2010 and 2015.
Kenya spent 1.3% of its GDP on defence in 2015.
Burglaries in Port Ellery have halved since 2010.
Homicides in Kenya are down 33% on 2010.
Spain's unemployment went from 8% in 2010 to 26% in 2013.
Spain's unemployment was as high as 26% in 2013.
Kenya had double-digit inflation in 2011.
Ghana in 2015 had a higher murder rate than Kenya in 2010.
In the five years to 2015, Kenya's population grew by 12.5%.
Ghana's population in 2010 was 50% of Kenya's.
Germany's unemployment in 2015 was between 50 and 70% of what it was in 2010.
Growth in Kenya was 8% in 2010.
Kenya had 2000 murders in 2015.
There were a third fewer murders in Kenya in 2015 than in 2010.
When we took office in 2010, unemployment in Spain was no higher than 8pc.
Kenya's exports were worth $10 billion in 2015.
Kenya's national debt was 52% of GDP in 2015.
Kenya's economic growth averaged 4.5% across the three years 2011 to 2013.
France ranked second in the G7 for unemployment in 2014.
Kenya grew by a feeble 3.8% in 2013.
Kenya's economy got smaller in 2014.
Kenya had under 5 murders per 100,000 people in 2015.
Kenya's murder rate was under 5 per 100,000 in 2015.
"""
REFUTED = """
Half of Spanish workers were out of work in 2013.
Unemployment in Spain is 5%.
Unemployment in Spain rose from 20% in 2010 to 26% in 2013.
Unemployment in Germany doubled between 2010 and 2015.
Unemployment in Spain fell every year from 2010 to 2015.
France had higher unemployment than Spain in 2013.
Germany had the highest unemployment in the G7 in 2014.
Spain's unemployment in 2015 was the highest since 2010.
Spain's unemployment hit a record high in 2015.
Homicides in Kenya rose between 2010 and 2015.
Kenya had a higher murder rate than Ghana in 2015.
Kenya had a population of 45 billion in 2015.
Prices in Kenya fell in 2012.
Prices in Kenya tripled between 2010 and 2015.
Kenya's economy grew by 3% in 2014.
GDP per head in Kenya tripled between 2010 and 2015.
Kenyans live longer than the Japanese.
Spain's unemployment jumped up to 50% in 2013.
Kenya emitted 16 gigatonnes of CO2 in 2015.
"""
UNSURE = {
    Reason.CLOSE: """
Unemployment in Spain was 25% in 2013.
Unemployment in Spain was above 27% in 2013.
Unemployment in Spain rose by 6% in 2013.
Unemployment in France fell in 2015.
Unemployment in Spain doubled between 2010 and 2013.
Unemployment in Spain is 19%.
Kenya's economy grew by 5.8% in 2012.
Unemployment in the UK fell in 2011.
Inflation in Kenya was 9% in 2010.
""",
    Reason.OTHER_MEASURE: """
Youth unemployment in Spain was 55% in 2013.
Unemployment in Spain was 55% in 2013. Among the young.
Unemployment in Spain was 55% in 2013. #YouthUnemployment
Unemployment in Spain was 26% in 2013. That's a lie.
Unemployment in Spain was not 26% in 2013.
Unemployment in Spain will be 26% in 2013.
Was unemployment in Spain 50% in 2013?
The minister said unemployment in Spain was 26% in 2013.
More people were out of work in the US than in Spain in 2013.
Unemployment in Spain rose by 2 million between 2010 and 2013.
Healthy life expectancy in Japan was 74 in 2015.
Kenya's economy grew by a projected 9% in 2013.
Kenya's exports of goods were $6 billion in 2015.
Food prices in Kenya rose 30% in 2011.
Kenya's literacy rate was 60% in 2015.
Kenya's GDP per head was €1,000 in 2015.
Kenya's GDP per head grew by 15% between 2010 and 2015.
Infant deaths in Kenya fell by 10% between 2010 and 2015.
""",
    Reason.OTHER_PLACE: """
Unemployment in southern Spain was 36% in 2013.
Unemployment in Ohio was 20% in 2013.
Unemployment in Georgia was 8% in 2013.
Spain had higher unemployment than Greece in 2013.
Spain had the highest unemployment in the world in 2013.
""",
    Reason.OTHER_PERIOD: """
Unemployment in Spain was 50% in March 2013.
Unemployment in Spain was 50% in the summer of 2013.
Unemployment in Italy was 20% in 2011.
Italian unemployment in 2014 was the highest since 2010.
Spain's unemployment hit a record high in 2013.
Unemployment in Spain was 5% in 2030.
""",
    Reason.WEAK_EVIDENCE: """
Unemployment in Spain has doubled.
Unemployment in Spain was 8%.
Kenya lost 400,000 people in 2014.
When we took office, unemployment in Spain was 23%.
Kenya's economy grew 10% in 2011 and 2012.
Life expectancy in Japan at 65 was 22 years in 2015.
Between 2010 and 2015 Spain's unemployment was between 8% and 26%.
90% of the unemployed in Spain were Spanish in 2013.
Inflation rose faster in Kenya than in Spain in 2011.
Kenya's debt was 70% of GDP in 2015.
Kenya's growth averaged 4.5%, three years, 2010 to 2012.
By 2015, murders in Kenya had fallen by a third.
There were 12,000 murders in Kenya between 2010 and 2015.
Kenya's economy grew 4.5% on average between 2010 and 2013.
""",
}


def add_sheet(folder, content, name="figures.csv"):
    (path := folder.parent / name).write_text(content)
    with edit_corpus(folder) as writer:
        for table in TrustedReader().read(InputFile(str(path))):
            writer.tables.add(table, name)
    return Corpus(folder)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return add_sheet(tmp_path_factory.mktemp("tables") / "corpus", FIGURES)


def check(corpus, text, time=TODAY):
    return from_tables(Claim(text, time), catalogue_of(corpus.folder / corpus.version))


@pytest.mark.parametrize("claim", SUPPORTED.strip().split("\n"))
def test_a_true_claim_is_supported(corpus, claim):
    verdict = check(corpus, claim)
    assert (verdict.label, verdict.evidence[0].bearing) == (Label.SUPPORTED, Bearing.FOR), verdict.working


@pytest.mark.parametrize("claim", REFUTED.strip().split("\n"))
def test_a_clear_miss_is_refuted(corpus, claim):
    verdict = check(corpus, claim)
    assert (verdict.label, verdict.evidence[0].bearing) == (Label.REFUTED, Bearing.AGAINST), verdict.working


@pytest.mark.parametrize(("claim", "reason"), [(c, r) for r, some in UNSURE.items() for c in some.strip().split("\n")])
def test_what_a_table_cannot_settle_is_unsure_with_the_nearest_series(corpus, claim, reason):
    verdict = check(corpus, claim)
    assert (verdict.label, verdict.reason) == (Label.UNSURE, reason), verdict.working
    assert (verdict.evidence[0].bearing, bool(verdict.evidence[0].chart.lines[0].points)) == (Bearing.CONTEXT, True)


@pytest.mark.parametrize(
    "claim",
    ["Spain is in Europe.", "Spain won the cup in 2010.", "Unemployment is 5%.", "We have 5,000 people in Kenya."],
)
def test_a_claim_about_something_else_is_left_alone(corpus, claim):
    assert check(corpus, claim) is None


def test_the_working_is_one_line_and_the_chart_marks_the_cells_and_the_claimed_figure(corpus):
    verdict = check(corpus, "Murders in Kenya halved between 2010 and 2015.")
    assert verdict.working == "2,000 in 2015 is 33.3% below 3,000 in 2010. That does not fit the claim."
    (evidence,) = verdict.evidence
    assert evidence.title == "Statistics Office: Homicides"
    assert evidence.text == "Kenya: 2,000 in 2015 is 33.3% below 3,000 in 2010."
    assert [point.period for point in evidence.chart.lines[0].points if point.used] == ["2010", "2015"]
    assert [(point.period, point.value) for point in evidence.chart.claimed] == [("2015", 1500)]


def test_a_claim_without_a_period_is_about_its_own_time_and_needs_recent_figures(corpus):
    def at(year):
        verdict = check(corpus, "Unemployment in Germany is 7%.", datetime(year, 3, 1, tzinfo=UTC))
        return verdict.reason or verdict.label

    assert [at(2005), at(2011), at(2016), at(2019)] == ["other period", "SUPPORTED", "REFUTED", "outdated evidence"]


def test_tables_that_disagree_settle_nothing(tmp_path):
    add_sheet(tmp_path / "corpus", "Country,Year,Homicides\nKenya,2010,3000\n", "police.csv")
    corpus = add_sheet(tmp_path / "corpus", "Country,Year,Murders\nKenya,2010,5000\n", "health.csv")
    verdict = check(corpus, "There were 3,000 murders in Kenya in 2010.")
    assert verdict.reason == Reason.CONFLICTING_EVIDENCE
    assert [item.bearing for item in verdict.evidence] == [Bearing.FOR, Bearing.AGAINST]


def test_a_month_is_checked_against_monthly_figures(tmp_path):
    corpus = add_sheet(tmp_path / "corpus", "Country,Month,Inflation (%)\nKenya,2016-03,6.5\nKenya,2016-04,5.3\n")
    claims = ["was 6.5% in March 2016", "was 6.5% in 2016", "is 5.3%", "was 12% in April 2016"]
    labels = [check(corpus, f"Inflation in Kenya {claim}.").label for claim in claims]
    assert labels == [Label.SUPPORTED, Label.UNSURE, Label.SUPPORTED, Label.REFUTED]


@pytest.mark.parametrize(
    ("claim", "by_pages", "outcome"),
    [
        ("Youth unemployment in Spain was 55% in 2013.", Label.REFUTED, Label.REFUTED),
        ("Youth unemployment in Spain was 55% in 2013.", Label.UNSURE, Reason.OTHER_MEASURE),
        ("Unemployment in Spain was 25% in 2013.", Label.REFUTED, Reason.CLOSE),
        ("Unemployment in Spain was 25% in 2013.", Label.SUPPORTED, Label.SUPPORTED),
        ("Unemployment in Spain was 26% in 2013.", Label.REFUTED, Label.SUPPORTED),
        ("Spain is in Asia.", Label.REFUTED, Label.REFUTED),
    ],
)
def test_pages_are_asked_about_what_the_tables_leave_open(corpus, claim, by_pages, outcome):
    sentence = Evidence("Spain", "A sentence.", score=0.9, bearing=Bearing.CONTEXT)
    read = Verdict(by_pages, 0.8, Reason.WEAK_EVIDENCE if by_pages is Label.UNSURE else None, (sentence,))
    (verdict,) = verify_with_tables([Claim(claim)], corpus, lambda claims: [read for _ in claims])
    assert (verdict.reason or verdict.label) == outcome


@given(st.floats(0.1, 60), st.sampled_from(["", "about ", "nearly ", "more than ", "under "]))
def test_a_figure_is_supported_only_near_its_cell_and_refuted_only_far_from_it(corpus, claimed, bound):
    label = check(corpus, f"Unemployment in Spain was {bound}{claimed:.1f}% in 2013.").label
    is_true = {"more than ": claimed < 26, "under ": claimed > 26}.get(bound, False)
    if abs(claimed - 26) > 6:
        assert label == (Label.SUPPORTED if is_true else Label.REFUTED)
    elif abs(claimed - 26) < 2:
        assert label != Label.REFUTED


WORDS = """Spain Kenya G7 growth per|head rose fell doubled half twice higher than highest lowest since from to by in
between and 2010 2015 2013-15 March|2012 0 0% 5% 3|points 2|million $5 a|third a|year every|year average ever second
ten|years|ago in|five|years a|year|earlier now , per|1,000 minus peaked overtook 0|times"""
SUBJECTS = ["Spain's unemployment", "Kenya's prices", "Kenya's murders", "Kenya's GDP"]


@given(st.sampled_from(SUBJECTS), st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_any_row_of_words_gives_a_verdict_with_its_reason_or_none(corpus, subject, words):
    verdict = check(corpus, " ".join([subject, *words]).replace("|", " "))
    assert verdict is None or (verdict.label is Label.UNSURE) == (verdict.reason is not None)


def test_the_checker_answers_from_tables_alone_and_from_pages_beside_them(tmp_path):
    checker = Checker(add_sheet(tmp_path / "corpus", FIGURES).folder, "fast")
    claims = ["Kenya had 3,000 homicides in 2010.", "Mars has two moons."]
    assert [verdict.label for verdict in checker.verify(claims)] == [Label.SUPPORTED, Label.UNSURE]
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add([Page("Mars", "Mars has two moons.")], "pages")
    assert [verdict.label for verdict in checker.verify(claims)] == [Label.SUPPORTED, Label.SUPPORTED]
