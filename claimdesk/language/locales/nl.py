"""Dutch."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="nl",
    stemmer="dutch",
    stop_words="""de het een van in op aan bij met voor naar uit door over en of dat die dit deze zich zijn is was
    waren wordt werd heeft hebben niet als maar er te ook om dan nog""",
    abbreviations="dhr mevr dr prof mr drs ir ing st nr ca bijv bv blz mln mld art vs",
    decimal_comma=True,
    months="januari; februari; maart; april; mei; juni; juli; augustus; september; oktober; november; december",
    scales="million: miljoen, mln; billion: miljard, mld; trillion: biljoen; percent: procent",
)
