"""Claims and verdicts, as JSON and as text for a person."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from claimdesk.records.claims import DetectedClaim, Stance
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.research import ProviderName
from claimdesk.records.verdicts import Verdict


def claim_json(claim: DetectedClaim) -> dict[str, Any]:
    fields = asdict(claim)
    return {"claim": fields.pop("text"), **fields}


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "verdict": verdict.label,
        "confidence": verdict.confidence,
        "reason": verdict.reason,
        "working": verdict.working,
        "evidence": verdict.evidence,
        "model_version": verdict.model_version,
        "corpus_version": verdict.corpus_version,
    }


def worded(claim: DetectedClaim) -> str:
    """The claim, with whose it is, any stance but assertion, and its wording before it was resolved."""
    notes = [f"{'attributed to' if claim.quotation else 'from'} {claim.claimant}"] if claim.claimant else []
    notes += {Stance.DENIES: ["denied"], Stance.QUESTIONS: ["asked"], Stance.QUOTES: ["quoted"]}.get(claim.stance, [])
    notes += [f"written as: {claim.as_written}"] if claim.as_written else []
    return f"{claim.text} [{', '.join(notes)}]" if notes else claim.text


def verdict_text(claim: str, verdict: Verdict) -> str:
    heading = f"{verdict.label} ({verdict.reason or f'{min(verdict.confidence, 0.99):.0%}'})  {claim}"
    working = [f"    {verdict.working}"] if verdict.working else []
    return "\n".join(
        [heading, *working, *evidence_text(item for item in verdict.evidence if item.bearing != Bearing.CONTEXT)]
    )


def evidence_text(evidence: Iterable[Evidence]) -> list[str]:
    return [f"    {item.bearing}: {item.text}{_source(item)}" for item in evidence]


def _source(item: Evidence) -> str:
    """What research found is given with its date and its link."""
    parts = [item.title, *((item.date, item.url) if item.provider in tuple(ProviderName) else ())]
    return f" ({said})" if (said := ", ".join(map(str, filter(None, parts)))) else ""
