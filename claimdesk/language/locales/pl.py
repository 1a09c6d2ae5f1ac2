"""Polish."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="pl",
    stem_letters=6,
    stop_words="""i w we z ze na do od o po za przez dla przy a ale oraz lub że się to ten ta te jest są był była było
    nie jak co który która które czy już tak tym jego""",
    abbreviations="dr prof mgr inż ks gen płk św ul al nr ok np tzw tj tzn tys godz art ust im ws ds proc",
    ordinal_stops=True,
    decimal_comma=True,
    months="styczeń, styczni*; luty, lutego, lutym; marzec, marca, marcu; kwiecień, kwietni*; maj, maja, maju; "
    "czerwiec, czerwca, czerwcu; lipiec, lipca, lipcu; sierpień, sierpni*; wrzesień, wrześni*; "
    "październik*; listopad*; grudzień, grudni*",
    scales="thousand: tys., tysiąc*, tysięcy; million: mln, milion*; billion: mld, miliard*; trillion: bln, "
    "bilion*; percent: proc., procent",
)
