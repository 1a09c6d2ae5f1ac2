"""Tables as publishers and desks save them."""

import datetime
import itertools
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.readers.files import InputFile
from claimdesk.readers.finding import find_files
from claimdesk.readers.rows import Rejected
from claimdesk.readers.tables.cells import figure
from claimdesk.readers.tables.descriptions import Corrections
from claimdesk.readers.trusted import TrustedReader
from claimdesk.records.evidence import Page
from claimdesk.records.tables import Period, Table
from support import real_input
from written_files import a_docx, a_workbook, a_zip

SHEET = "Country,Year,Unemployment rate (%),Homicides\nKenya,2010,5.5,3000\nKenya,2023,4.25,2000\nGhana,2023,3.5,\n"
RATES = {("Kenya", "2010"): 5.5, ("Kenya", "2023"): 4.25, ("Ghana", "2023"): 3.5}
BOTH = {"Unemployment rate (%)": RATES, "Homicides": {("Kenya", "2010"): 3000, ("Kenya", "2023"): 2000}}
WORLD_BANK = """"Data Source","World Development Indicators",

"Last Updated Date","2025-07-01",

"Country Name","Country Code","Indicator Name","Indicator Code","2022","2023","2024",
"Korea, Rep.","KOR","Mortality rate, infant (per 1,000 live births)","SP.DYN.IMRT.IN","2.4","2.3","",
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="sheet.csv", **corrections):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(TrustedReader(Corrections(**corrections)).read(InputFile(str(path))))

    return read


def cells(found):
    assert [str(item) for item in found if isinstance(item, Rejected)] == []
    return {
        table.title: {
            (place, str(period)): pytest.approx(value)
            for place, row in zip(table.places, table.values, strict=True)
            for period, value in zip(table.periods, row, strict=True)
            if not math.isnan(value)
        }
        for table in found
        if isinstance(table, Table)
    }


@pytest.mark.parametrize(
    "content",
    [
        SHEET,
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace(".", ",").replace("3000", "3.000"),
        SHEET.replace("3000", '"3,000"').replace("5.5", "5.5%").replace("3.5,", "3.5 p,.."),
        "Key figures\nPrepared for the desk,,,\n\n" + SHEET + "\n,,,\nNote: 2023 is provisional\n",
        SHEET.replace("Kenya,2023", ",2023"),
        SHEET.replace("2010", "2010-01-01").replace("2023", "2023-01-01"),
        SHEET.replace("Kenya", "KE").replace("Ghana", "GH"),
        SHEET + SHEET,
        SHEET.replace("Ghana,", "Ghana,,,\n,"),
        SHEET.replace("Kenya,2023", "KENYA ,2023"),
        SHEET.replace(" (%),Homicides\n", ",Homicides\n,,%,-\n"),
        "Country,Code,Continent,Year,Unemployment rate (%),Homicides,Notes\n"
        "Kenya,KEN,Africa,2010,5.5,3000,\nKenya,KEN,Africa,2023,4.25,2000,revised\nGhana,GHA,Africa,2023,3.5,n/a,\n",
        "Country,Indicator,2010,2023\nKenya,Unemployment rate (%),5.5,4.25\nKenya,Homicides,3000,2000\n"
        "Ghana,Unemployment rate (%),:,3.5\n",
        "Year,Country,Measure,Unit,Value\n2010,Kenya,Unemployment rate,%,5.5\n2023,Kenya,Unemployment rate,%,4.25\n"
        "2023,Ghana,Unemployment rate,%,3.5\n2010,Kenya,Homicides,,3000\n2023,Kenya,Homicides,,2000\n",
    ],
    ids=itertools.count(),
)
def test_a_desks_sheet_gives_the_same_figures_however_it_is_laid_out_and_saved(read, content):
    assert cells(read(content)) == BOTH


def test_a_workbook_gives_a_table_for_each_measure_and_passes_over_its_notes(read):
    rows = [["Country", "Year", "Unemployment rate (%)"], ["Kenya", 2010, 5.5], ["Kenya", 2023, 4.25]]
    wide = [["Homicides"], ["Source: National Police Service"], [], ["Country", 2010, 2023], ["Kenya", 3000, 2000]]
    found = read(a_workbook(About=[["Compiled by the desk"]], Jobs=[*rows, ["Ghana", 2023, 3.5]], Crime=wide), "a.xlsx")
    assert (cells(found), found[1].publisher) == (BOTH, "National Police Service")


def test_a_header_in_capitals_is_no_code(read):
    assert [table.measure for table in read("GEO,YEAR,HOMICIDE_RATE,GDP\nKenya,2020,5,6\n")] == ["HOMICIDE RATE", "GDP"]


def test_places_may_head_the_columns_under_a_title(read):
    content = "Table 2: Unemployment rate (%) 2010-2023\nYear,Kenya,Ghana\n2010,5.5,\n2023,4.25,3.5\n"
    assert cells(read(content)) == {"Unemployment rate (%)": RATES}


@pytest.mark.parametrize(
    ("written", "periods"),
    [
        (["2019/20", "2020-21"], ["2019/20", "2020/21"]),
        (["2010-11", "2010-12"], ["November 2010", "December 2010"]),
        (["2020-Q1", "Q2 2020"], ["Q1 2020", "Q2 2020"]),
        (["Jan 2020", "2020M02"], ["January 2020", "February 2020"]),
        (["2020-03-31", "2020-06-30"], ["Q1 2020", "Q2 2020"]),
        (["2020 [YR2020]", "2021*"], ["2020", "2021"]),
    ],
)
def test_periods_as_publishers_write_them(read, written, periods):
    (table,) = read("Country,Period,Homicides\n" + "".join(f"Kenya,{period},7\n" for period in written))
    assert list(map(str, table.periods)) == periods


def test_a_column_of_months_completes_one_of_years(read):
    (table,) = read("Country,Year,Month,Homicides\nKenya,2020,11,7\nKenya,2020,Dec,9\n")
    assert list(map(str, table.periods)) == ["November 2020", "December 2020"]


def test_a_scale_is_multiplied_out_and_a_denominator_is_not(read):
    content = 'Country,Year,Debt (£ million),Population (thousands),"Deaths (per thousand people)"\nUK,2020,5,6,7\n'
    assert [(table.values[0, 0], table.scale) for table in read(content)] == [(5e6, 1e6), (6e3, 1e3), (7, 1)]


def test_what_narrows_the_figures_becomes_part_of_the_measure(read):
    by_sex = "Country,Year,Sex,Unemployment rate (%)\nKenya,2020,Total,5\nKenya,2020,Women,7\n"
    assert [table.measure for table in read(by_sex)] == ["Unemployment rate", "Women, Unemployment rate"]
    assert read("Young people and work\n" + SHEET)[0].measure == "Unemployment rate, youth"
    assert read(SHEET, "rural.csv")[1].measure == "Homicides, rural"


def test_a_statistical_offices_sheet_with_sections_and_a_header_of_two_rows(read):
    rows = [["Trade"], ["", "", "", "", "£ million"], ["", "", 2019, 2019, 2019], ["", "", "", "Q3", "Q4"], ["Credits"]]
    rows += [["  Goods", "BOKG", 40, 9, 11], ["Debits"], ["  Goods", "BOKH", 50, 8, 12], ["  Oil", "BOKL", 9, 1, 2]]
    found = read(a_workbook(Trade=rows), "trade.xlsx", place="UK")
    assert [(table.measure, str(table.periods[-1]), table.values[0, -1]) for table in found] == [
        ("Credits, Goods", "2019", 40e6),
        ("Credits, Goods", "Q4 2019", 11e6),
        ("Debits, Goods", "2019", 50e6),
        ("Debits, Goods", "Q4 2019", 12e6),
        ("Oil", "2019", 9e6),
        ("Oil", "Q4 2019", 2e6),
    ]


def test_a_section_may_have_its_own_unit_and_a_title_a_trading_partner(read):
    rows = (
        "Trade with the EU,,\n,,£ million\nItem,2018,2019\nExports,40,44\nAs a percentage of GDP1,,\n  Imports2,2,3\n"
    )
    assert cells(read(rows, place="UK")) == {
        "Exports, with EU (£ million)": {("UK", "2018"): 40e6, ("UK", "2019"): 44e6},
        "Imports, with EU (percentage of GDP)": {("UK", "2018"): 2, ("UK", "2019"): 3},
    }


def test_the_world_banks_zip_gives_its_table_and_nothing_of_its_metadata(read):
    members = {"API_SP.csv": WORLD_BANK, "Metadata_Country_API_SP.csv": "Country Code,Region\nKOR,East Asia\n"}
    (table,) = read(a_zip(members), "API_SP.zip")
    assert (table.measure, table.unit) == ("Mortality rate, infant", "per 1,000 live births")
    assert (table.publisher, table.date) == ("World Bank", datetime.date(2025, 7, 1))
    assert table.url == "https://data.worldbank.org/indicator/SP.DYN.IMRT.IN"
    assert table.periods == (Period(2022), Period(2023))


def test_a_data_package_names_its_table_whether_its_folder_or_its_descriptor_is_given(read, tmp_path):
    package = {"title": "Homicides", "sources": [{"title": "UNODC"}], "resources": [{"path": "data/data.csv"}]}
    (tmp_path / "datapackage.json").write_text(json.dumps(package))
    (tmp_path / "README.md").write_text("About this package.")
    read("Country Name,Year,Value\nKenya,2010,3000\n", "data/data.csv")
    for name in (tmp_path, tmp_path / "datapackage.json"):
        (table,) = (item for file in find_files([str(name)])[0] for item in TrustedReader().read(file))
        assert (table.title, table.publisher) == ("Homicides", "UNODC")


def test_our_world_in_datas_metadata_gives_the_unit_and_the_date_and_projections_are_left_out(read):
    column = {"titleShort": "Life expectancy", "unit": "years", "shortName": "le_f", "lastUpdated": "2025-03-01"}
    members = {
        "life.csv": "entity,code,year,le_f\nKenya,KEN,2023,66.1\nKenya,KEN,2050,72\n",
        "life.metadata.json": json.dumps({"columns": {"Life expectancy - Sex: female": column}}),
        "readme.md": "# Life expectancy",
    }
    found = read(a_zip(members), "life.zip")
    assert cells(found) == {"Life expectancy, female (years)": {("Kenya", "2023"): 66.1}}
    assert [(table.publisher, table.date) for table in found] == [("Our World in Data", datetime.date(2025, 3, 1))]


@pytest.mark.parametrize(
    "content",
    [
        "DATAFLOW,FREQ: Frequency,MEASURE: Measure,REF_AREA: Area,SEX: Sex,TIME_PERIOD: Time,OBS_VALUE,UNIT_MULT,X\n"
        "OECD.SDD:DF(1.0),A: Annual,POP: Population,GRC: Greece,_T: Total,2020,10.5,6: Millions,A: Normal\n",
        "STRUCTURE[;];STRUCTURE_ID;ACTION;MEASURE;geo;TIME_PERIOD;OBS_VALUE;UNIT_MULT\n"
        "dataflow;OECD:DF(1.0);I;Population;EL;2020;10,5;6\ndataflow;OECD:DF(1.0);D;Population;EL;2019;10,7;6\n"
        "dataflow;OECD:DF(1.0);I;Population;EL;2021;NaN;6\n",
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,ACTION,REF_AREA,Area,TIME_PERIOD,Time,OBS_VALUE,Value,UNIT_MULT,Scale\n"
        "DATAFLOW,OECD:DF(1.0),Population,I,GRC,Greece,2020,,10500,,3,Thousands\n",
    ],
    ids=["both", "codes", "names"],
)
def test_sdmx_in_each_version_and_with_each_kind_of_labels(read, content):
    found = read(content)
    assert (cells(found), found[0].publisher) == ({"Population": {("Greece", "2020"): 10.5e6}}, "OECD")


def test_a_page_gives_its_text_and_its_simple_tables(read):
    prose = "<p>The police published their yearly figures, which show a long fall in violence across the country.</p>"
    table = "<table><caption>Homicides in Kenya</caption><tr><th>Year<th>Number<tr><td>2010<td>3,000<sup>1</sup>"
    staff = "</table><table><tr><th>Name<th>Room<tr><td>Ann<td>12</table>"
    page, *tables = read(f"<html><title>Crime</title><body><article>{prose}{table}{staff}</article></html>", "a.html")
    assert (type(page), cells(tables)) == (Page, {"Homicides": {("Kenya", "2010"): 3000}})


def test_a_control_character_in_a_cell_costs_no_figure(read):
    rows = "<tr><th>Country<th>Year<th>Homicides<tr><td>Kenya<br>\v<td>2010<td>3000<sup>1\v</sup>"
    found = read(f"<html><body><p>{'The police counted. ' * 9}<table>{rows}</table></html>", "a.html")
    assert cells(found) == {"Homicides": {("Kenya", "2010"): 3000}}


def test_a_cell_that_spans_rows_and_columns_moves_no_figure(read):
    header = "<tr><th>Country<th>Notes<th>Year<th>Homicides"
    rows = "<tr><td rowspan=2 colspan=2>Kenya<td>2010<td>3000<tr><td>2023<td>2000"
    found = read(f"<html><body><p>{'The police counted. ' * 9}<table>{header}{rows}</table></html>", "a.html")
    assert cells(found) == {"Homicides": BOTH["Homicides"]}


@pytest.mark.parametrize(("unit", "value"), [("USD m", 5e6), ("EUR mln", 5e6), ("$B", 5e9), ("£tn", 5e12)])
def test_an_abbreviated_scale_is_multiplied_out(read, unit, value):
    assert cells(read(f"Country,Year,Exports ({unit})\nKenya,2010,5\n")) == {
        f"Exports ({unit})": {("Kenya", "2010"): value}
    }


@pytest.mark.parametrize("cell", ["5.2 bn", "$5.2 b"])
def test_billions_in_a_cell_are_not_taken_for_a_flag(read, cell):
    rejected, table = read(f"Country,Year,Exports\nKenya,2009,4 b\nKenya,2010,5 p\nKenya,2011,{cell}\n")
    assert (rejected.line, table.values.tolist()) == (4, [[4, 5]])


def test_a_long_row_of_stars_in_a_cell_is_refused_and_does_not_hang(read):
    rejected, table = read(f"Country,Year,Exports\nKenya,2009,4**\nKenya,2010,5\nKenya,2011,6{'*' * 55}!\n")
    assert (rejected.line, table.values.tolist()) == (4, [[4, 5]])


def test_a_long_row_of_daggers_in_a_place_does_not_hang(read):
    (table,) = read(f"Country,Year,Exports\nKenya **,2009,4\nKenya,2010,5\nChad{'†' * 55}!,2010,6\n")
    assert table.values[0].tolist() == [4, 5]


def test_a_nul_in_a_place_or_a_code_is_not_stored(read):
    (wide,) = read("Year,Kenya,Ghana,Port\0Ellery\n2010,1,2,3\n", measure="Homicides")
    (coded,) = read(WORLD_BANK.replace("SP.DYN", "SP\0DYN"))
    assert (wide.places[-1], coded.url.rpartition("/")[2]) == ("Port Ellery", "SP%20DYN.IMRT.IN")


def test_the_last_day_that_there_is_ends_a_month(read):
    (table,) = read("Country,Date,Homicides\nKenya,2010-01-31,3\nKenya,9999-12-31,2\n")
    assert str(table.periods[0]) == "January 2010"


@pytest.mark.parametrize("heading", ["Growth of Mombasa, Kenya", "Mombasa, Kenya", "Mombasa"])
def test_a_citys_table_is_not_taken_for_its_countrys(read, heading):
    table = f"<h2>{heading}</h2><table><tr><th>Year<th>Population<tr><td>2019<td>1,208,333</table>"
    assert cells(read(f"<html><title>Kenya</title><body><p>{'The port has grown. ' * 9}{table}</html>", "a.html")) == {}


def test_a_word_files_table_has_the_files_date(read):
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    rows = "".join(f"<w:tr>{''.join(map(cell, line.split(',')))}</w:tr>" for line in SHEET.splitlines()[:2])
    page, *tables = read(a_docx(f"<w:tbl>{rows}</w:tbl>"), "a.docx")
    assert (cells(tables)["Homicides"], tables[0].date) == ({("Kenya", "2010"): 3000}, page.date)


@pytest.mark.parametrize(
    ("content", "cause", "correction"),
    [
        ("Year,Homicides\n2010,7\n", "names no place", {"place": "Kenya"}),
        ("Country,Homicides\nKenya,7\n", "names no period", {"period": Period(2010)}),
        ("Country,Year,Value\nKenya,2010,7\n", "--measure", {"measure": "Homicides"}),
        ("Country;Year;Homicides\nKenya;2010;7,000\n", "'7,000' can be read in two ways", {"decimal": ","}),
        ("Country,Year,Q7,Other\nKenya,2010,7,1\n", "only as 'Q7'", {"renamed": {"Q7": "Homicides", "Other": ""}}),
        ("Country,Year,Homicides\nKenya,2010,7\nKenya,2010,8\n", "Lines 2 and 3 give different figures", None),
        ("Country,Date,Homicides\nKenya,2010-03-14,7\nKenya,2010-03-15,7\n", "days or weeks", None),
        ("Country,Date,Homicides\nKenya,01/02/2010,7\n", "two ways", None),
        ("Kenya,2010,7\nKenya,2011,8\n", "no header", None),
    ],
)
def test_an_ambiguous_sheet_is_refused_by_its_cause_and_an_option_cures_it(read, content, cause, correction):
    (refusal,) = read(content)
    assert cause in refusal.cause
    if correction:
        assert cells(read(content, **correction)) == {"Homicides": {("Kenya", "2010"): 7}}


def test_a_workbooks_percentages_may_be_fractions(read):
    book = a_workbook(Jobs=[["Country", "Year", "Unemployment rate (%)"], ["Kenya", 2010, 0.055]])
    assert "--scale 100" in read(book, "a.xlsx")[0].cause
    assert cells(read(book, "a.xlsx", scale=100)) == {"Unemployment rate (%)": {("Kenya", "2010"): 5.5}}


def test_a_cell_that_cannot_be_read_costs_only_itself(read):
    rejected, *tables = read(SHEET.replace("3000", "3OOO") + "Ghana,2010,4,1\nGhana,2011,4,1\n")
    assert (rejected.line, cells(tables)["Unemployment rate (%)"]["Kenya", "2010"]) == (2, 5.5)


def test_a_file_of_pages_with_numbers_is_no_table(read):
    (page,) = read("id,year,title,text\n1,2010,Pier,The pier is long.\n")
    assert page.title == "Pier"


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_figure_is_read_back_in_each_convention(value, marks):
    written = f"{value:,}".translate(str.maketrans(",.", marks))
    assert figure(written, marks[1]) == (float(value), "")


PIECES = 'Country Year Month Value Unit 2010 2011 Q1 13 Kenya KE 1.5 1,5 (%) : " 1e999 - DATAFLOW OBS_VALUE TIME_PERIOD'


@given(st.lists(st.lists(st.sampled_from(["", *PIECES.split()]), max_size=5).map(",".join), max_size=5))
def test_any_grid_gives_tables_or_a_cause(tmp_path_factory, lines):
    (path := tmp_path_factory.getbasetemp() / "deaths.csv").write_text("\n".join(lines))
    for item in TrustedReader(as_table=True).read(InputFile(str(path))):
        assert item.cause if isinstance(item, Rejected) else item.values.shape == (len(item.places), len(item.periods))


@pytest.mark.parametrize(
    ("name", "title", "place", "period", "value"),
    [
        ("API_SP.POP.TOTL_DS2_en_csv_v2.csv", "Population, total", "Aruba", "1960", 54_211),
        ("annual-co2-emissions-per-country.csv", "Annual CO2 emissions (tonnes)", "Zimbabwe", "2021", 11_296_114),
        ("inflation/data.csv", "Inflation, consumer prices (annual %)", "Aruba", "1986", 1.073966408),
    ],
)
def test_publishers_own_files(name, title, place, period, value):
    found = list(TrustedReader().read(InputFile(str(real_input(f"tables/{name}")))))
    assert cells(found)[title][place, period] == value
