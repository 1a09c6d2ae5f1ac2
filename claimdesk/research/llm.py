"""What a language model is asked: for queries, for a wording that stands alone, and to judge."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from claimdesk.net.addresses import site_of
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.research import Opinion
from claimdesk.records.verdicts import Label
from claimdesk.research.chat import BrokenReply, Chat
from claimdesk.text import canonical, storable
from claimdesk.verify.cases import LABELS, NO_BEARING, Case, Judgement
from claimdesk.verify.rules import Thresholds, decide
from claimdesk.verify.selection import RetrievedSelector

# So many fit in 4,000 tokens, beyond which Ollama cuts a prompt in silence.
MAX_SENTENCES = 8
MAX_TITLE_CHARACTERS = 150
# For a server that gives no log-probabilities.
ASSUMED_PROBABILITY = 0.75

_QUERIES = "Propose up to two short web searches that would find evidence for or against the claim."
_WORDING = (
    "Reword the claim so that it can be understood alone. Name who, where and when, as far as its document does. "
    "Add nothing else, and keep its language."
)
_JUDGE = (
    "You are a fact-checker. Judge the claim by the numbered sentences alone, not by what you know. "
    "It is SUPPORTED or REFUTED only if sentences decide all of it, in their own voice, for the same subject and time. "
    "Otherwise it is UNSURE. Cite the numbers of the deciding sentences, and explain in two sentences."
)


class _Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Searches(_Answer):
    queries: list[Annotated[str, Field(max_length=100)]] = Field(max_length=2)


class Wording(_Answer):
    wording: str = Field(min_length=1, max_length=500)


class Finding(_Answer):
    verdict: Literal["SUPPORTED", "REFUTED", "UNSURE"]
    cited: list[int] = Field(max_length=3)
    rationale: str = Field(max_length=800)


@dataclass(frozen=True, slots=True)
class LanguageModel:
    chat: Chat

    def queries(self, claim: Claim) -> tuple[str, ...]:
        return tuple(map(storable, self.chat.ask(_QUERIES, _described(claim), Searches).answer.queries))

    def wording(self, claim: Claim) -> str | None:
        """A wording that stands alone, from the text around the claim in its first document."""
        around = next((origin.context for origin in claim.origins), "")
        answer = self.chat.ask(_WORDING, _described(claim) | {"document": around}, Wording).answer
        wording = canonical(storable(answer.wording))
        return None if wording in ("", claim.text) else wording

    def opinion(self, claim: Claim, candidates: list[Candidate]) -> Opinion | None:
        """Its verdict, between the same selection and the same rules as any judge's. None with nothing to read."""
        (case,) = RetrievedSelector().select([claim], [candidates])
        if not case.candidates:
            return None
        case = replace(case, candidates=case.candidates[:MAX_SENTENCES])
        sentences = [
            {
                "number": number,
                "site": site_of(s.url),
                "title": s.title[:MAX_TITLE_CHARACTERS],
                "date": s.date,
                "text": s.text,
            }
            for number, s in enumerate((candidate.sentence for candidate in case.candidates), 1)
        ]
        reply = self.chat.ask(_JUDGE, _described(claim) | {"sentences": sentences}, Finding)
        judgement = _judgement(case, reply.answer, reply.probability_of(reply.answer.verdict) or ASSUMED_PROBABILITY)
        return Opinion(decide(case, judgement, Thresholds()), storable(reply.answer.rationale.strip()))


def _described(claim: Claim) -> dict[str, Any]:
    return {"claim": claim.text, "claimant": claim.claimant, "made_on": (claim.time or datetime.now(UTC)).date()}


def _judgement(case: Case, finding: Finding, probability: float) -> Judgement:
    cited = sorted({number - 1 for number in finding.cited})
    if unknown := [index + 1 for index in cited if index not in range(len(case.candidates))]:
        raise BrokenReply(f"It cited sentence {unknown[0]}, and there is none of that number.")
    if (label := Label(finding.verdict)) is Label.UNSURE:
        return Judgement.unread(case)
    if not cited:
        raise BrokenReply(f"It answered {label} and cited nothing.")
    probabilities = probability * np.eye(len(LABELS))[LABELS.index(label)] + (1 - probability) * NO_BEARING
    return Judgement.unread(case).resting_on(cited, probabilities)
