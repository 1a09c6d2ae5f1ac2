"""What Claimdesk knows of one language."""

import calendar
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer
from text_to_num import alpha2digit

from claimdesk.language.locales.glossary import LETTER, Glossary
from claimdesk.language.terms import MAX_TERM_BYTES, fold

# Short, common words have too many senses for an encoder to translate them alone.
COMMON_WORDS_FILE = Path(__file__).with_name("common_words.tsv")

# The languages whose number words text2num reads.
_SPELT_NUMBERS = ("de", "es", "fr", "nl", "pt")
# Chinese and Japanese have no spaces, so each of their characters is a term.
_TERM = r"[\p{Han}\p{Hiragana}]|[\p{L}\p{M}\p{N}&&[^\p{Han}\p{Hiragana}]]+"
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_ARABIC_SIGNS = str.maketrans("٫٬٪", ".,%")
_WITH_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:[. ]\d{3})+(?:,\d+)?|\d+,\d+)(?![.,]?\d)")
_TO_DECIMAL_POINT = str.maketrans(",. ", ".,,")
_CURRENCIES = {"€": "euros", "$": "dollars", "£": "pounds"}
_IN_ENGLISH_ALREADY = [
    *"thousand lakh million crore billion trillion percent".split(),
    *_CURRENCIES.values(),
    *calendar.month_name[1:],
]
_SIGN_AFTER = re.compile(r"(?:(?<=\d)|(?<=illion)) ?(?:US)?([€$£])(?! ?\d)")
_SIGN_BEFORE = re.compile(r"(?<!\S)%(\d+(?:\.\d+)?)")
_MONTH = "|".join(calendar.month_name[1:])
_DATE = re.compile(rf"(?:(?<!\d)(\d\d?)(?:\.|er|º)?(?: de)? )?({_MONTH})(?: del?(?= \d{{4}}))?")
_NUMERIC_DATE = re.compile(r"(?<![\d./])(\d\d?)[./](0?[1-9]|1[0-2])[./](\d{4})\b")
# "1,500" is one and a half in Madrid, and fifteen hundred in Mexico.
_TWO_WAYS = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2},\d{3}(?![.,]?\d)")
_IN_TWO_PARTS = re.compile(
    rf"(?:thousand|illion) (?:{LETTER}{{1,3}} )?(?:(?!(?:1\d|20)\d\d\b)\d{{3}}|medi[oa]|demi|meio)"
)


@dataclass(frozen=True, kw_only=True)
class Locale:
    """Lists of words are divided by spaces. `months` and `scales` are divided as a Glossary's entries are.

    Where Tantivy has no `stemmer`, terms may be cut to `stem_letters`. `ordinal_stops` is for "3. Oktober".
    `grammar` is the Glossary of the words on which the safeguards of a verdict rest. Without it there are no verdicts.
    """

    code: str
    stemmer: str | None = None
    stem_letters: int | None = None
    stop_words: str = ""
    abbreviations: str = ""
    ordinal_stops: bool = False
    decimal_comma: bool = False
    months: str = ""
    scales: str = ""
    grammar: str = ""
    capitalises_nouns: bool = False
    drops_subjects: bool = False

    def terms(self, text: str) -> list[str]:
        return [fold(term)[: self.stem_letters] for term in self._analyzer.analyze(text.replace("İ", "i"))]

    def is_abbreviation(self, word: str) -> bool:
        """`word` ends in its full stop."""
        return word[:-1].lower() in self._abbreviations or (
            self.ordinal_stops and word[:-1].isdigit() and len(word) < 4
        )

    def figures_in_english(self, text: str) -> str:
        """With its numbers and dates as English writes them: "1.500,5 millones" is "1,500.5 million"."""
        text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), " ".join(text.split()))
        text = _NUMERIC_DATE.sub(lambda date: f"{date[1]} {calendar.month_name[int(date[2])]} {date[3]}", text)
        text = "".join(self._in_english(text)).translate(_ARABIC_SIGNS)
        text = _DATE.sub(lambda date: f"{date[1]} {date[2]}" if date[1] else date[2], text)
        text = _SIGN_BEFORE.sub(r"\1%", text).replace(" %", "%")
        return _SIGN_AFTER.sub(lambda sign: f" {_CURRENCIES[sign[1]]}", text)

    def has_unclear_figures(self, text: str) -> bool:
        """Whether a number could be read in two ways, or has parts that `figures_in_english` leaves apart."""
        ambiguous = self.decimal_comma and _TWO_WAYS.search(text)
        return bool(ambiguous or _IN_TWO_PARTS.search(self.figures_in_english(text)))

    @cached_property
    def common_words(self) -> frozenset[str]:
        return frozenset(self.stop_words.split())

    @cached_property
    def glossary(self) -> Glossary:
        codes, *lines = (line.split("\t") for line in COMMON_WORDS_FILE.read_text("utf-8").splitlines())
        rows = (dict(zip(codes, line, strict=True)) for line in lines)
        common = (f"{row['english']}: {row[self.code]}" for row in rows if row.get(self.code))
        return Glossary(self.grammar, *common, *(f"{word}: {word}" for word in _IN_ENGLISH_ALREADY))

    def _in_english(self, text: str) -> Iterator[str]:
        pieces = list(self._figure_words.split(text))
        for number, (piece, english) in enumerate(pieces):
            if english is None:
                yield self._in_digits(piece)
                continue
            # A month's name may be another word too, as "Julio" and "Mars" are. In a date it is beside a number.
            beside = pieces[number - 1][0][-5:] + pieces[number + 1][0][:6]
            is_name = english in calendar.month_name and not piece.islower() and not re.search(r"\d", beside)
            yield piece if is_name else english

    def _in_digits(self, text: str) -> str:
        if self.code in _SPELT_NUMBERS:
            # text2num would make two numbers of "20 mil". Its threshold spares the article "un".
            text = re.sub(r"(?<=\d )(?:mil|mille|[Tt]ausend|duizend)\b", "thousand", text)
            text = alpha2digit(text, self.code, threshold=2)
        if self.decimal_comma:
            text = _WITH_DECIMAL_COMMA.sub(lambda number: number[0].translate(_TO_DECIMAL_POINT), text)
        return text

    @cached_property
    def _figure_words(self) -> Glossary:
        months = zip(calendar.month_name[1:], self.months.split(";"), strict=True) if self.months else ()
        return Glossary(*(f"{english}: {names}" for english, names in months), self.scales)

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return frozenset(self.abbreviations.split())

    @cached_property
    def _analyzer(self) -> TextAnalyzer:
        builder = (
            TextAnalyzerBuilder(Tokenizer.regex(_TERM))
            .filter(Filter.remove_long(MAX_TERM_BYTES))
            .filter(Filter.lowercase())
            .filter(Filter.custom_stopword(sorted(self.common_words)))
        )
        return (builder.filter(Filter.stemmer(self.stemmer)) if self.stemmer else builder).build()
