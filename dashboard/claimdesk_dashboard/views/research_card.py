"""What a claim's page shows of its research."""

from dataclasses import dataclass

from sqlalchemy import Connection

from claimdesk.evidence.outside.trust import Trust
from claimdesk.records.claims import Claim
from claimdesk.records.research import Lead, Search, Standing
from claimdesk_dashboard.context import desk
from claimdesk_db.desk.citations import Citation
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.research import findings, sites
from claimdesk_db.research.findings import Progress

SENTENCES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class ShownSearch:
    search: Search
    citations: list[Citation]
    leads: list[Lead]


@dataclass(frozen=True, slots=True)
class Card:
    """`waiting` says that the page has more to come, and `obstacle` why it does not."""

    progress: Progress | None = None
    searches: tuple[ShownSearch, ...] = ()
    waiting: bool = False
    obstacle: str | None = None


def card(connection: Connection, stored: StoredClaim) -> Card:
    if (progress := findings.progress(connection, stored.id)) is None:
        return Card()
    trust = sites.trust(connection, desk().settings)
    awaits_verdict = (progress.unjudged and not stored.error) or progress.verdict_id != stored.verdict_id
    return Card(
        progress,
        tuple(_shown(search, Claim(stored.text), trust) for search in progress.found.searches),
        waiting=bool(progress.due) or awaits_verdict,
        obstacle=workers.holding_up(connection, NetworkQueue.RESEARCH) if progress.due else None,
    )


def _shown(search: Search, claim: Claim, trust: Trust) -> ShownSearch:
    """By today's lists, which may have changed since the search."""
    sentences = [one.sentence for one in search.candidates if not trust.objection(one.sentence.url or "", claim)]
    return ShownSearch(
        search,
        [Citation.of(sentence, None) for sentence in sentences[:SENTENCES_SHOWN]],
        [lead for lead in search.leads if trust.standing(lead.url) is not Standing.BLOCKED],
    )
