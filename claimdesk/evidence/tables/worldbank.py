"""Indicators from the World Bank's API."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import orjson

from claimdesk.errors import BadInput, Unavailable
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed
from claimdesk.net.retries import retrying
from claimdesk.readers.rows import dig, listed
from claimdesk.readers.tables.descriptions import WORLD_BANK, WORLD_BANK_PAGE, Corrections, Description
from claimdesk.readers.tables.figures import read_grid
from claimdesk.readers.tables.grids import Grid, GridRow
from claimdesk.readers.times import read_time
from claimdesk.records.tables import Table

# A yearly indicator has some 17,000 rows of 200 bytes, so it takes one request.
ROWS_PER_PAGE = 20_000
MAX_PAGES = 100

# Those that politicians cite most.
_CITED = {
    "economy": """NY.GDP.MKTP.CD NY.GDP.MKTP.KD.ZG NY.GDP.PCAP.CD NY.GDP.PCAP.KD.ZG NY.GDP.PCAP.PP.CD NY.GNP.PCAP.CD
        FP.CPI.TOTL.ZG NE.EXP.GNFS.CD NE.EXP.GNFS.ZS NE.IMP.GNFS.CD NE.IMP.GNFS.ZS BN.CAB.XOKA.GD.ZS BX.KLT.DINV.CD.WD
        BX.TRF.PWKR.CD.DT NV.IND.MANF.ZS""",
    "work": "SL.UEM.TOTL.ZS SL.UEM.1524.ZS SL.UEM.TOTL.FE.ZS SL.TLF.CACT.ZS SL.TLF.CACT.FE.ZS",
    "government": """GC.DOD.TOTL.GD.ZS GC.TAX.TOTL.GD.ZS MS.MIL.XPND.CD MS.MIL.XPND.GD.ZS SE.XPD.TOTL.GD.ZS
        SH.XPD.CHEX.GD.ZS GB.XPD.RSDV.GD.ZS""",
    "people": "SP.POP.TOTL SP.POP.GROW SP.POP.65UP.TO.ZS SP.URB.TOTL.IN.ZS SP.DYN.TFRT.IN SP.DYN.CBRT.IN SM.POP.NETM",
    "health": """SP.DYN.LE00.IN SP.DYN.LE00.FE.IN SP.DYN.LE00.MA.IN SP.DYN.IMRT.IN SH.DYN.MORT SH.STA.MMRT
        SH.STA.SUIC.P5 SH.MED.PHYS.ZS SH.MED.BEDS.ZS""",
    "society": "VC.IHR.PSRC.P5 SI.POV.NAHC SI.POV.GINI SE.ADT.LITR.ZS SG.GEN.PARL.ZS IT.NET.USER.ZS",
    "environment": "EG.ELC.ACCS.ZS EG.FEC.RNEW.ZS AG.LND.FRST.ZS",
}
INDICATORS = tuple(" ".join(_CITED.values()).split())

_CODE = re.compile(r"\w+(?:[.-]\w+)*", re.ASCII)


def indicator_code(written: str) -> str:
    if not _CODE.fullmatch(written):
        raise BadInput(f"{written!r} is not the code of an indicator, such as SP.POP.TOTL.")
    return written.upper()


def fetch_indicator(client: Client, api: str, code: str) -> list[Table]:
    """Raises `BadInput` where the World Bank has no figures under this code."""
    summary, rows = _page(client, api, code, 1)
    if not str(pages := summary.get("pages", 1)).isdecimal() or int(pages) > MAX_PAGES:
        raise Unavailable(f"{api} gives {code} in {pages!r:.20} pages, and the limit is {MAX_PAGES}.")
    later = (_page(client, api, code, number)[1] for number in range(2, int(pages) + 1))
    updated = read_time(dig(summary, "lastupdated") or "")
    known = Description(
        publisher=WORLD_BANK, url=WORLD_BANK_PAGE.format(code), date=updated.date() if updated else None
    )
    if len((grid := Grid.of(_grid_rows(chain(rows, chain.from_iterable(later))))).sample) < 2:
        raise BadInput("The World Bank has no figures for it.")
    return [item for item in read_grid(grid, known, Corrections()) if isinstance(item, Table)]


def _page(client: Client, api: str, code: str, number: int) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    url = f"{api.rstrip('/')}/v2/country/all/indicator/{code}?format=json&per_page={ROWS_PER_PAGE}&page={number}"
    try:
        reply = orjson.loads((retrying()(client.fetch, url).content or b"").removeprefix(b"\xef\xbb\xbf"))
    except (FetchFailed, orjson.JSONDecodeError) as error:
        raise Unavailable(f"{code} could not be fetched from {api}. {error}") from None
    if (summary := dig(reply, 0, of=dict)) is None:
        raise Unavailable(f"{api} does not answer as the World Bank's API does.")
    if "message" in summary:
        raise BadInput(f"The World Bank answered: {dig(summary, 'message', 0, 'value') or 'an error'}")
    return summary, listed(dig(reply, 1, of=list))


def _grid_rows(rows: Iterator[dict[str, Any]]) -> Iterator[GridRow]:
    yield GridRow(0, ["Indicator", "Country", "Period", "Value"])
    for number, row in enumerate(rows, 1):
        names = dig(row, "indicator", "value"), dig(row, "country", "value"), dig(row, "date")
        if all(names) and isinstance(value := row.get("value"), int | float):
            yield GridRow(number, [*names, float(value)])
