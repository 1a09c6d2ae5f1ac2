"""The second stage: claims in, verdicts out."""

from collections.abc import Sequence

from claimdesk.corpus.search import Corpus
from claimdesk.detect.context import needs_context
from claimdesk.detect.language import is_english
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records import Reason, Sentence, Verdict
from claimdesk.settings import Settings
from claimdesk.text import claim_text
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.cascade import Cascade
from claimdesk.verify.engines import CALIBRATION_FILE, ENGINES, SIFTER, model_version, verifier_folder
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.rules import Ruling, rule, without_models
from claimdesk.verify.shortlist import Shortlister, shortlist_given
from claimdesk.verify.sifter import sifted

CLAIMS_PER_CHUNK = 4
# Where no sentence has this much of a claim, no model is asked.
MIN_COVERAGE = 0.3


def has_leads(inquiry: Inquiry) -> bool:
    return any(candidate.coverage >= MIN_COVERAGE for candidate in inquiry.candidates)


class Verifier:
    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        folder, steps = verifier_folder(settings), ENGINES[settings.engine]
        self.version = model_version(settings)
        models = [load_model(folder / step.model, runtime) for step in steps]
        self._sifter = load_model(folder / SIFTER, runtime)
        self._shortlister = Shortlister.load(folder)
        self._calibration = Calibration.load(folder / CALIBRATION_FILE)
        self._cascade = Cascade(steps, models, self._calibration)
        self._runtime = runtime

    def verify(self, claims: Sequence[str], corpus: Corpus) -> list[Verdict]:
        claims = [claim_text(claim) for claim in claims]
        distinct = list(dict.fromkeys(claims))
        rulings = self._runtime.in_chunks(lambda chunk: self._verify(chunk, corpus), distinct, CLAIMS_PER_CHUNK)
        verdicts = {claim: self._verdict(r, corpus.version) for claim, r in zip(distinct, rulings, strict=True)}
        return [verdicts[claim] for claim in claims]

    def verify_given(self, cases: Sequence[tuple[str, Sequence[Sentence]]]) -> list[Verdict]:
        """Judge each claim against its own sentences, which are its context too."""
        cases = [(claim_text(claim), sentences) for claim, sentences in cases]
        inquiries = [Inquiry(claim, shortlist_given(claim, sentences)) for claim, sentences in cases]
        return [self._verdict(r, None) for r in self._runtime.in_chunks(self._judge, inquiries, CLAIMS_PER_CHUNK)]

    def _verify(self, claims: Sequence[str], corpus: Corpus) -> list[Ruling]:
        leaning = {claim for claim in claims if needs_context(claim)}
        inquiries, open_ones = [], []
        for claim in claims:
            inquiry = Inquiry(claim, self._shortlister.find(corpus, claim))
            if claim not in leaning and has_leads(inquiry) and is_english(claim):
                open_ones.append(inquiry := Inquiry(claim, sifted(self._sifter, claim, inquiry.candidates)))
            inquiries.append(inquiry)
        self._cascade.run(open_ones)
        return [
            without_models(i, Reason.NEEDS_CONTEXT, 1.0) if i.claim in leaning else self._rule(i) for i in inquiries
        ]

    def _judge(self, inquiries: Sequence[Inquiry]) -> list[Ruling]:
        self._cascade.run([inquiry for inquiry in inquiries if inquiry.candidates and is_english(inquiry.claim)])
        return [self._rule(inquiry) for inquiry in inquiries]

    def _rule(self, inquiry: Inquiry) -> Ruling:
        if inquiry.readings:
            return rule(inquiry)
        return without_models(inquiry, Reason.NO_EVIDENCE, self._calibration.unread)

    def _verdict(self, ruling: Ruling, corpus_version: str | None) -> Verdict:
        confidence = round(ruling.confidence, 4)
        return Verdict(ruling.label, confidence, ruling.reason, ruling.evidence, self.version, corpus_version)
