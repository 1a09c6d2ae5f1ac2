"""Claims go from the quick model to the slower ones, for as long as they are in doubt."""

from collections.abc import Sequence

from claimdesk.evidence.corpus.links import follow_links
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister, shortlist_given
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english
from claimdesk.records.verdicts import Reason
from claimdesk.settings import Settings
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.conflicts import find_conflicts
from claimdesk.verify.engines import CALIBRATION_FILE, CASCADES, SIFTER, verifier_folder
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.layout import Case, worth_ranking
from claimdesk.verify.parts import find_supported_parts
from claimdesk.verify.reader import read
from claimdesk.verify.rules import Ruling, rule, without_models
from claimdesk.verify.sifter import sift

# Where no sentence has this much of a claim, no model is asked.
MIN_COVERAGE = 0.3


def has_leads(inquiry: Inquiry) -> bool:
    return any(candidate.coverage >= MIN_COVERAGE for candidate in inquiry.candidates)


def consult(model: Model, inquiries: Sequence[Inquiry]) -> None:
    """The first model reads the whole shortlist. Later ones read what it found useful."""
    chosen = [i.cited() if i.readings else list(range(len(worth_ranking(i.candidates)))) for i in inquiries]
    readings = read(model, [(i.claim, i.sentences(indices)) for i, indices in zip(inquiries, chosen, strict=True)])
    for inquiry, indices, reading in zip(inquiries, chosen, readings, strict=True):
        inquiry.record(indices, reading)


class CascadeEngine:
    claims_per_chunk = 4

    def __init__(self, settings: Settings, runtime: Runtime) -> None:
        folder = verifier_folder(settings)
        self._steps = CASCADES[settings.engine]
        self._models = {step.model: load_model(folder / step.model, runtime) for step in self._steps}
        self._sifter = load_model(folder / SIFTER, runtime)
        self._shortlister = Shortlister.load(folder)
        self._calibration = Calibration.load(folder / CALIBRATION_FILE)

    def search(self, claims: Sequence[str], corpus: Corpus) -> list[Ruling]:
        leaning = {claim for claim in claims if needs_context(claim)}
        inquiries = [Inquiry(claim, self._shortlister.find(corpus, claim)) for claim in claims]
        open_ones = [i for i in inquiries if i.claim not in leaning and has_leads(i) and is_english(i.claim)]
        sift(self._sifter, open_ones)
        self._run(open_ones)
        for inquiry in open_ones:
            follow_links(corpus, inquiry)
            inquiry.scores = self._calibration.shown_scores(inquiry)
        return [
            without_models(i, Reason.NEEDS_CONTEXT, 1.0) if i.claim in leaning else self._rule(i) for i in inquiries
        ]

    def judge(self, cases: Sequence[Case]) -> list[Ruling]:
        inquiries = [Inquiry(claim, shortlist_given(claim, sentences)) for claim, sentences in cases]
        self._run([inquiry for inquiry in inquiries if inquiry.candidates and is_english(inquiry.claim)])
        return [self._rule(inquiry) for inquiry in inquiries]

    def _run(self, inquiries: Sequence[Inquiry]) -> None:
        in_doubt = inquiries
        for step in self._steps:
            consult(self._models[step.model], in_doubt)
            for inquiry in in_doubt:
                own = self._calibration.verdict(step.model, inquiry)
                inquiry.verdict = step.say * own + (1 - step.say) * inquiry.verdict
                if step is self._steps[0]:
                    inquiry.scores = self._calibration.scores(inquiry)
            in_doubt = [inquiry for inquiry in in_doubt if (inquiry.verdict < step.sure).all()]
        find_conflicts(inquiries, self._models["ranker"], self._models["judge"])
        find_supported_parts(inquiries, self._models["judge"])

    def _rule(self, inquiry: Inquiry) -> Ruling:
        if inquiry.readings:
            return rule(inquiry)
        return without_models(inquiry, Reason.NO_EVIDENCE, self._calibration.unread)
