"""The sentences and links that a review rests on."""

from dataclasses import dataclass, fields
from hashlib import sha256

import orjson
from pydantic import TypeAdapter

from claimdesk.records.charts import Chart
from claimdesk.records.evidence import Bearing, Evidence, Sentence
from claimdesk.records.research import ProviderName


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation(Sentence):
    """A sentence as a person cites it. An outside link has no `corpus_version`."""

    bearing: Bearing
    corpus_version: str | None = None
    chart: Chart | None = None

    @classmethod
    def of(cls, found: Sentence, corpus_version: str | None) -> "Citation":
        """Evidence keeps its bearing and its chart, and any other sentence is context."""
        if found.provider in tuple(ProviderName):  # research found it, so no corpus has it
            corpus_version = None
        sentence = {field.name: getattr(found, field.name) for field in fields(Sentence)}
        if isinstance(found, Evidence):
            return cls(**sentence, bearing=found.bearing, corpus_version=corpus_version, chart=found.chart)
        return cls(**sentence, bearing=Bearing.CONTEXT, corpus_version=corpus_version)

    @property
    def key(self) -> str:
        """The same sentence keeps its key when the claim is verified again or reworded."""
        return sha256(orjson.dumps([self.title, self.text, self.url])).hexdigest()[:16]


CITATIONS = TypeAdapter(list[Citation])
