"""A fetched web page as evidence: its main text, its date, and the fact-checks that it carries."""

import datetime
from dataclasses import dataclass, replace

from claimdesk.errors import BadInput
from claimdesk.language.attribution import denies
from claimdesk.language.sentences import split_sentences
from claimdesk.language.terms import terms
from claimdesk.net.addresses import site_of, without_password
from claimdesk.net.client import Fetched
from claimdesk.readers.factchecks import factchecks_in_page
from claimdesk.readers.formats.citations import without_marks
from claimdesk.readers.pages import MAX_TITLE_CHARACTERS
from claimdesk.readers.times import read_time
from claimdesk.records.documents import FactCheck
from claimdesk.records.evidence import Page
from claimdesk.text import storable

# About a hundred printed pages.
MAX_ARTICLE_CHARACTERS = 300_000
# A sentence with no more than this beside a reviewed claim, such as "The claim:", only displays it.
MAX_LABEL_TERMS = 3


@dataclass(frozen=True, slots=True)
class Article:
    page: Page
    factchecks: tuple[FactCheck, ...] = ()

    @classmethod
    def of(cls, page: Page, factchecks: list[FactCheck]) -> "Article":
        """A fact-check displays the claim that it reviews, in its title too. That must not be read as support."""
        reviewed = [set(terms(factcheck.claim)) for factcheck in factchecks]

        def displays(sentence: str) -> bool:
            own = set(terms(sentence))
            repeats = any(claim and claim <= own and len(own - claim) <= MAX_LABEL_TERMS for claim in reviewed)
            return repeats and not denies(sentence)

        text = without_marks(storable(page.text[:MAX_ARTICLE_CHARACTERS]))
        title = storable(page.title[:MAX_TITLE_CHARACTERS])
        if reviewed:
            text = "\n".join(sentence for sentence in split_sentences(text) if not displays(sentence))
            title = site_of(page.url) if displays(title) else title
        return cls(replace(page, title=title, text=text), tuple(factchecks))

    def dated(self, date: datetime.date | None) -> "Article":
        """With this date, if it has none of its own."""
        return replace(self, page=replace(self.page, date=self.page.date or date))


def read_article(fetched: Fetched) -> Article:
    from claimdesk.readers.formats import html  # its libraries take a second to import

    if "html" not in fetched.headers.get("Content-Type", "html").lower():
        raise BadInput("It is not a web page.")
    content, url = fetched.content or b"", without_password(fetched.url)
    row = html.read(content)
    page = Page(row.first(["title"]) or site_of(url), row.fields["text"], url=url, date=past_day(row.first(["date"])))
    return Article.of(page, factchecks_in_page(content, url))


def past_day(written: str | None) -> datetime.date | None:
    """A stranger's date, if it can be read. One in the future would never grow old."""
    time = read_time(written) if written else None
    tomorrow = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=1)
    return time.date() if time and time <= tomorrow else None
