"""Before a verdict stands, its sentence is read once more between its neighbours, for what qualifies or undoes it.

The judges go by likeness of meaning, and take "the former mayor" for the mayor, "charged with" for guilty and "died
after" for killed by. This model was trained on such pairs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.inference.model import Model
from claimdesk.language.terms import absent_terms, terms
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Bearing, Evidence, Sentence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.cascade import MAX_CITED
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Probabilities, cited_by
from claimdesk.verify.nli import predict
from claimdesk.verify.objections import Scope
from claimdesk.verify.rules import MAX_EVIDENCE

# What takes a sentence back is short, and a long neighbour costs more than it tells.
MAX_NEIGHBOUR_CHARACTERS = 300
# Support is withheld once another label has this probability. The large model has read all of given evidence already.
DOUBTED, DOUBTED_IF_GIVEN = 0.6, 0.9
# The model leans to support, and misses refutations that the judges see.
REFUTATION_DOUBTED = 0.98
# A sentence with this share of the claim's words states it. The model must be this sure that the next takes it back.
STATED, TAKEN_BACK = 0.8, 0.95


def in_context(cited: Sequence[Sentence]) -> list[Sentence]:
    """The first between its neighbours, and then the others."""
    first, *others = cited[:MAX_CITED]
    before, after = (text if len(text) <= MAX_NEIGHBOUR_CHARACTERS else "" for text in (first.before, first.after))
    passage = [Sentence(first.title, text) for text in (before, first.text, after) if text]
    return passage + [other for other in others if other.text not in (before, after)]


@dataclass(frozen=True)
class ContextCheck:
    model: Model
    doubted: float = DOUBTED

    def revise(self, claims: Sequence[Claim], verdicts: Sequence[Verdict]) -> list[Verdict]:
        """The verdicts, less those that their context undoes, and with the rumours that it takes back refuted."""
        cited = {index: some for index, some in enumerate(map(_to_read, claims, verdicts)) if some}
        pairs = [(claims[index].text, in_context(some)) for index, some in cited.items()]
        revised = list(verdicts)
        for (index, some), prediction in zip(cited.items(), predict(self.model, pairs), strict=True):
            if verdicts[index].label is Label.UNSURE:
                revised[index] = _refuted_if_taken_back(claims[index], verdicts[index], some[0], prediction.labels)
            elif self._is_undone(claims[index], verdicts[index], some[0], prediction.labels):
                revised[index] = _withheld(verdicts[index], prediction.labels)
        return revised

    def _is_undone(self, claim: Claim, verdict: Verdict, deciding: Evidence, labels: Probabilities) -> bool:
        supports = verdict.label is Label.SUPPORTED
        if labels[CONTEXT] >= (self.doubted if supports else REFUTATION_DOUBTED):
            return True
        if verdict.working:  # figures that arithmetic has settled may still look contrary to a model
            return False
        if supports:
            return bool(labels[AGAINST] >= self.doubted)
        return bool(labels[FOR] >= REFUTATION_DOUBTED) and self._refutes_alone(claim, deciding)

    def _refutes_alone(self, claim: Claim, deciding: Evidence) -> bool:
        """If so, the rest of what was read has turned it, as an appeal turns a ruling."""
        (alone,) = predict(self.model, [(claim.text, [deciding])])
        return bool(alone.labels.argmax() == AGAINST)


def _withheld(verdict: Verdict, labels: Probabilities) -> Verdict:
    shown = tuple(replace(evidence, bearing=Bearing.CONTEXT) for evidence in verdict.evidence)
    # The two readings disagree, so each has half the say.
    confidence = (1 - verdict.confidence + float(labels[CONTEXT])) / 2
    return Verdict(Label.UNSURE, round(confidence, 4), Reason.WEAK_EVIDENCE, shown)


def _to_read(claim: Claim, verdict: Verdict) -> list[Evidence]:
    """What a verdict cites, or else a sentence that passes the claim on as a rumour and has another after it."""
    if verdict.label is not Label.UNSURE:
        return cited_by(verdict)
    if verdict.reason is not Reason.ONLY_ALLEGED:
        return []
    most_absent = (1 - STATED) * len(set(terms(claim.text)))
    stating = (e for e in verdict.evidence if e.after and len(absent_terms(claim.text, e.text)) <= most_absent)
    return list(stating)[:1]


def _refuted_if_taken_back(claim: Claim, verdict: Verdict, rumour: Evidence, labels: Probabilities) -> Verdict:
    answer = replace(
        rumour, text=rumour.after, before=rumour.text, after="", position=rumour.position + 1, bearing=Bearing.AGAINST
    )
    if labels[AGAINST] < TAKEN_BACK or Scope(claim).objection(answer, Label.REFUTED):
        return verdict
    others = (replace(e, bearing=Bearing.CONTEXT) for e in verdict.evidence if e.text != answer.text)
    shown = sorted([answer, *others][:MAX_EVIDENCE], key=lambda evidence: -evidence.score)
    return Verdict(Label.REFUTED, round(float(labels[AGAINST]), 4), None, tuple(shown))
