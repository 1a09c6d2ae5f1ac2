"""Bulgarian."""

from claimdesk.language.locales.base import Locale

LOCALE = Locale(
    code="bg",
    stem_letters=6,
    stop_words="""и в във на с със за от до по при към а но или че се си е са бе беше ще да не като това този тази
    който която което ли го му""",
    abbreviations="проф доц акад инж ген ул бул гр св чл ал напр хил млн млрд",
    decimal_comma=True,
    months="януари; февруари; март; април; май; юни; юли; август; септември; октомври; ноември; декември",
    scales="thousand: хиляди, хил.; million: милион*, млн., млн; billion: милиард*, млрд., млрд; trillion: "
    "трилион*; percent: процент, процента, на сто",
)
