"""What the API takes and gives."""

from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from claimdesk.records.claims import Topic
from claimdesk.records.evidence import Evidence
from claimdesk.records.matches import Relation
from claimdesk.records.verdicts import Label, Reason
from claimdesk.text import MAX_DOCUMENT_CHARACTERS, storable
from claimdesk_dashboard.context import MAX_ID
from claimdesk_db.desk.claims import ClaimantKind, Review
from claimdesk_db.desk.filters import MAX_SEARCH_CHARACTERS
from claimdesk_db.desk.reviews import MAX_LINKS, MAX_NOTE_CHARACTERS, MAX_RATIONALE_CHARACTERS
from claimdesk_db.desk.triage import State
from claimdesk_db.stories.spread import Period

MAX_BULK = 5000
MAX_PAGE = 1000
MAX_ALIKE = 100

Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]
Trimmed = Annotated[Text, AfterValidator(lambda text: text.replace("\r\n", "\n").strip())]
Id = Annotated[int, Field(ge=1, le=MAX_ID)]


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("A document needs some text.")
    return text


class Request(BaseModel, extra="forbid"):
    """A misspelt field is an error, not a default."""


class Document(Request):
    """It is known by all of these together, so sending it again adds nothing."""

    text: Annotated[Text, AfterValidator(_not_blank)] = Field(max_length=MAX_DOCUMENT_CHARACTERS)
    id: Text | int | None = None
    author: Text | None = None
    time: Text | int | float | None = Field(None, description="In any form that a file may have.")
    url: Text | None = None


class OneDocument(Document):
    source: Text = Field("API", min_length=1, description="What the queue's filter calls it.")


class Documents(Request):
    documents: list[Document] = Field(max_length=MAX_BULK)
    source: Text = Field("API", min_length=1)


class Accepted(BaseModel):
    key: str = Field(description="Follow it at /api/v1/documents/{key}.")
    duplicate: bool


class AllAccepted(BaseModel):
    keys: list[str]
    accepted: int
    duplicates: int


class Claim(BaseModel):
    id: int
    claim: str
    verdict: Label | None = Field(description="The machine's suggestion, once there is one.")
    confidence: float | None
    reason: Reason | None
    working: str | None = Field(description="The arithmetic that the verdict rests on, if any.")
    evidence: list[Evidence]
    model_version: str | None
    corpus_version: str | None
    error: str | None
    factual: float
    checkworthy: float
    priority: float = Field(description="From 0 to 1: how much it would matter if it were false.")
    topic: Topic | None
    time: datetime | None = Field(description="That of its first appearance.")
    claimant: str | None = Field(description="Who asserts it in its first appearance. Only a review's is published.")
    language: str
    needs_context: bool
    appearances: int
    sources: list[str]
    seen_at: datetime
    state: State
    assignee: str | None
    repeat_of: int | None
    story_id: int
    opposite: bool = Field(description="Two claims of one story deny each other if they differ in this.")
    review: Review | None = Field(description="The latest.")
    published: Review | None = Field(description="The latest that an editor approved.")


class Appearance(Claim):
    start: int
    end: int


class Progress(BaseModel):
    key: str
    state: Literal["waiting", "done", "failed"]
    english: bool | None
    language: str | None
    error: str | None
    claims: list[Appearance]


class FactCheck(BaseModel, from_attributes=True):
    claim: str
    title: str | None
    url: str | None
    rating: str | None
    publisher: str | None
    date: str | None
    score: float
    relation: Relation = Field(description="What its claim is to this one. A related one's rating does not apply.")


class ClaimInFull(Claim):
    factchecks: list[FactCheck]
    alike: list[int] = Field(description="The earliest other claims of its story that are on its side.")


class Search(Request):
    q: Text = Field("", max_length=MAX_SEARCH_CHARACTERS)
    verdict: Label | None = None
    state: State | None = None
    source: Text | None = None
    assignee: Text | None = Field(None, description="A user's name.")
    topic: Topic | None = None
    language: Text | None = Field(None, description="An ISO 639-1 code.")
    hours: float | None = Field(None, gt=0, le=1e6, description="Only claims that appeared this lately.")
    after: str | None = Field(None, description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=MAX_PAGE)


class Page(BaseModel):
    claims: list[Claim]
    next: str | None


class Story(BaseModel):
    id: int
    claim: str = Field(description="The wording that stands for it.")
    claim_id: int
    claims: list[int]
    opposite_claims: list[int] = Field(description="Those of its claims that deny that wording.")
    state: State
    assignee: str | None
    published_rating: str | None = Field(description="That of the wording that stands for it.")
    offered_again: bool = Field(description="It is open because it has grown tenfold since it was dismissed.")
    appearances: int
    authors: int = Field(description="Each document without an author counts as one.")
    recent_authors: int = Field(description="In the six hours before it last appeared.")
    earlier_authors: int = Field(description="In the six hours before those.")
    sources: list[str]
    first_seen_at: datetime | None
    seen_at: datetime
    priority: float
    topic: Topic | None
    fact_checked: bool


class StoryInFull(Story):
    timeline: list[Period]
    top_authors: dict[str, int]
    top_sources: dict[str, int]
    factchecks: list[FactCheck]


class StoryPage(BaseModel):
    stories: list[Story]
    next: str | None


class Split(Request):
    claims: list[Id] = Field(max_length=MAX_PAGE, description="Their reposts and marked repeats go with them.")


class Merger(Request):
    stories: list[Id] = Field(max_length=MAX_PAGE)


class Since(Request):
    cursor: str | None = Field(None, description="From the answer before. Without one, every claim comes.")
    limit: int = Field(100, ge=1, le=MAX_PAGE)


class Changes(BaseModel):
    claims: list[Claim]
    erased: list[int]
    cursor: str
    more: bool


class NewReview(Request):
    rating: Trimmed
    rationale: Trimmed = Field("", max_length=MAX_RATIONALE_CHARACTERS)
    url: Trimmed | None = Field(None, max_length=MAX_NOTE_CHARACTERS, description="Where the desk publishes it.")
    correction: Trimmed | None = Field(None, max_length=MAX_NOTE_CHARACTERS, description="Needed after publication.")
    claimant: Trimmed | None = Field(None, description="Published as the claim's maker, like the next four.")
    claimant_kind: ClaimantKind | None = Field(None, description="Needed with a claimant.")
    claim_date: date | None = None
    first_appearance: Trimmed | None = None
    links: list[Trimmed] = Field([], max_length=MAX_LINKS, description="The addresses of its appearances.")
    replaces: Id | None = Field(None, description="The id of the claim's latest review, if it has one.")


class NamedReview(Request):
    review: Id


class Rating(BaseModel):
    name: str
    means: Label | None = Field(description="The verdict that agrees with it, if any does.")


class Ratings(BaseModel):
    ratings: list[Rating]


class Triage(Request):
    action: Literal["dismiss", "restore", "take", "release"]
    ids: list[Id] = Field(max_length=MAX_PAGE)


class Triaged(BaseModel):
    changed: list[int]
