"""A second try at an undecided claim that is plainly about one page, and puts what it says in other words.

The first try goes by the claim's own words. Here the reranker picks a few of that page's sentences by their meaning,
and the models read them together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.evidence.retriever import Retriever
from claimdesk.language.terms import absent_terms
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Case, Judge, Judgement
from claimdesk.verify.objections import states_nothing
from claimdesk.verify.reranker import Reranker, has_a_relevant_sentence
from claimdesk.verify.retelling import DETAILED_TERMS, RetoldPage, likelihood_of, retold_page
from claimdesk.verify.rules import Bars, Thresholds, decide, decided
from claimdesk.verify.subject import subject_of
from claimdesk.verify.timing import Timing

# So many of a page's likeliest sentences show whether it bears on the claim at all. Mostly it does not.
SAMPLED = 8
# If it does, and the claim names it, up to this many are reranked, whether or not they have the claim's words.
WHOLE_PAGE = 60
# Of any other page, one that is less likely than this beside the likeliest is not worth reranking.
MIN_RELATIVE_LIKELIHOOD = 0.02
# Meaning picks the sentences. The logarithm of the retriever's likelihood has this much say beside it.
LIKELIHOOD_WEIGHT = 0.25
SENTENCES_READ = 3
# Where so few have this much of the page's likelihood, the reranker would pick the same.
CLEAR = 0.8
# The models learnt their doubt from chance finds. On a page that the claim retells, its odds are this much lower.
DOUBT = 0.5
# A page that the claim names ties every sentence to it. Any other may share its topic, and no more.
FOR_A_NAMED_PAGE = Thresholds(supported=Bars.all(0.5), refuted=Bars.all(0.55))
FOR_ANOTHER_PAGE = Thresholds(supported=Bars.all(0.9), refuted=Bars.all(0.92))
# Nothing but relevance shows that such a page is on the claim's own matter, so its best sentence needs this logit.
PLAINLY_RELEVANT = 2
# Sentences that each tell a part can seem to clash with a true claim. Alone, the cited one needs this much against it.
LEAST_AGAINST = 0.05

# For these, other sentences of the page may do better.
_WORTH_ANOTHER_TRY = (
    Reason.NO_EVIDENCE,
    Reason.WEAK_EVIDENCE,
    Reason.PARTLY_SUPPORTED,
    Reason.ONLY_ALLEGED,
    Reason.OTHER_PERIOD,
)


@dataclass(frozen=True)
class CloseReading:
    """The second try. The judge inside `arithmetic` reads the sentences, and only its verdicts have figures checked.

    `alone` reads the one sentence that a refutation would cite.
    `longer_search` gives `WHOLE_PAGE` candidates. Without it, those of the first try must do.
    """

    reranker: Reranker
    arithmetic: ArithmeticJudge
    alone: Judge
    longer_search: Retriever | None = None

    def revise(
        self, cases: Sequence[Case], found: Sequence[Sequence[Candidate]], verdicts: Sequence[Verdict]
    ) -> list[Verdict]:
        """The verdicts, with those that the second try decides in place of their UNSURE."""
        pages = {
            index: page
            for index, case in enumerate(cases)
            if verdicts[index].reason in _WORTH_ANOTHER_TRY
            and (page := retold_page(case.claim, found[index]))
            and not _had_a_fair_try(case, page)
        }
        samples = {index: about(cases[index], page.candidates[:SAMPLED]) for index, page in pages.items()}
        whole = {
            index: about(sample, self._worth_reranking(sample.claim, pages[index]))
            for index, sample in self._relevant(samples).items()
        }
        reopened = {
            index: nearest_in_meaning(case)
            for index, case in self._relevant(whole).items()
            if pages[index].is_named or has_a_relevant_sentence(case, PLAINLY_RELEVANT)
        }
        judgements = self.arithmetic.inner.judge(list(reopened.values()))
        revised = list(verdicts)
        for (index, case), judgement in zip(reopened.items(), judgements, strict=True):
            thresholds = FOR_A_NAMED_PAGE if pages[index].is_named else FOR_ANOTHER_PAGE
            revised[index] = self._verdict(case, _less_doubtful(judgement), thresholds) or verdicts[index]
        return revised

    def _relevant(self, cases: dict[int, Case]) -> dict[int, Case]:
        scored = zip(cases, self.reranker.scored(list(cases.values())), strict=True)
        return {index: case for index, case in scored if has_a_relevant_sentence(case)}

    def _worth_reranking(self, claim: Claim, page: RetoldPage) -> Iterable[Candidate]:
        best = page.candidates[0]
        if not page.is_named:
            return (c for c in page.candidates if c.likelihood >= MIN_RELATIVE_LIKELIHOOD * best.likelihood)
        (found,) = self.longer_search.retrieve([claim]) if self.longer_search else [page.candidates]
        return filter(best.same_page, found)

    def _verdict(self, case: Case, judgement: Judgement, thresholds: Thresholds) -> Verdict | None:
        """Arithmetic may take the models' verdict away, but gives none of its own here."""
        if not (label := decided(judgement, thresholds)):
            return None
        (checked,) = self.arithmetic.check([case], [judgement])
        verdict = decide(case, checked, thresholds)
        if verdict.label is not label:
            return None
        holds = self._has_a_sentence_against if label is Label.REFUTED else _has_the_roles_right
        return verdict if holds(case, checked) else None

    def _has_a_sentence_against(self, case: Case, judgement: Judgement) -> bool:
        (alone,) = self.alone.judge([case.narrowed([judgement.deciding(AGAINST)])])
        return bool(alone.probabilities[AGAINST] >= LEAST_AGAINST)


def _has_the_roles_right(case: Case, judgement: Judgement) -> bool:
    """Where the sentence may have them the other way round, the lower bar of a named page will not do."""
    may_swap = subject_of(case.claim.text).may_swap_roles_in(case.candidates[judgement.deciding(FOR)].sentence)
    return not may_swap or decided(judgement, FOR_ANOTHER_PAGE) is not None


def _had_a_fair_try(case: Case, page: RetoldPage) -> bool:
    """Whether the claim is short, and was judged with the few sentences that stand out by their words."""
    best, few = page.candidates[0], page.candidates[:SENTENCES_READ]
    if best not in case.candidates or likelihood_of(few) < CLEAR * likelihood_of(page.candidates):
        return False
    return len(absent_terms(case.claim.text, best.sentence.title)) < DETAILED_TERMS


def about(case: Case, candidates: Iterable[Candidate]) -> Case:
    """The same claim, with those of the candidates that could decide it."""
    subject, timing = subject_of(case.claim.text), Timing(case.claim)
    stating = (c for c in candidates if not states_nothing(c.sentence.text))
    usable = (c for c in stating if not (timing.mismatch(c.sentence) or subject.has_a_sibling_in(c.sentence)))
    return Case(case.claim, tuple(usable), relevance=case.relevance)


def nearest_in_meaning(case: Case) -> Case:
    """The best few, all of which are read whatever the retriever thought of each. The rest are only shown."""
    scores = [case.relevance[c.sentence] + LIKELIHOOD_WEIGHT * np.log(c.likelihood + 1e-9) for c in case.candidates]
    order = sorted(range(len(scores)), key=lambda index: -scores[index])
    others = tuple(case.candidates[index] for index in order[SENTENCES_READ:])
    return replace(case.narrowed(order[:SENTENCES_READ]), set_aside=others)


def _less_doubtful(judgement: Judgement) -> Judgement:
    odds = judgement.probabilities.copy()
    odds[CONTEXT] *= DOUBT
    return replace(judgement, probabilities=odds / odds.sum())
