"""Turkish."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="tr",
    stemmer="turkish",
    stop_words="""ve veya ile bir bu şu o da de ki mi mı için gibi kadar ama ancak çok daha en ne her olan olarak
    değil var ise sonra""",
    abbreviations="dr prof doç av sn yrd uzm op cad sok mah no vb örn bkz",
    ordinal_stops=True,
    decimal_comma=True,
    months="Ocak; Şubat; Mart; Nisan; Mayıs; Haziran; Temmuz; Ağustos; Eylül; Ekim; Kasım; Aralık",
    scales="thousand: bin; million: milyon; billion: milyar; trillion: trilyon",
)
