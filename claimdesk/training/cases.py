"""Training cases for the verifier: claims with the sentences that retrieval really finds for them."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Allow, Shortlister
from claimdesk.language.terms import terms, unqualified
from claimdesk.records.evidence import Bearing, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.counterfactuals import counterfactual, denial
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import LabelledClaim
from claimdesk.verify.layout import worth_ranking

BEARING = {Label.SUPPORTED: Bearing.FOR, Label.REFUTED: Bearing.AGAINST, Label.UNSURE: Bearing.CONTEXT}
# Another edition's wording of a gold sentence shares at least this much of its terms.
SAME_SENTENCE = 0.6

_SUBJECT = re.compile(r"([A-Z].{2,40}?) (?=(?:is|was|has|had|starred|stars|won|died|played)\b)")


@dataclass(frozen=True, slots=True)
class LabelledCase:
    claim: str
    label: Label
    sentences: tuple[tuple[Sentence, Bearing], ...]

    @property
    def first(self) -> Sentence:
        return self.sentences[0][0]


def is_gold(text: str, evidence: Iterable[Sentence]) -> bool:
    own = set(terms(text))
    others = (set(terms(sentence.text)) for sentence in evidence)
    return any(len(own & other) >= SAME_SENTENCE * len(own | other) for other in others)


def without_own_pages(claim: LabelledClaim) -> Allow:
    titles = {name.lower() for sentence in claim.evidence for name in (sentence.title, unqualified(sentence.title))}
    gold = {sentence.text for sentence in claim.evidence}
    return lambda passage: passage.title.lower() not in titles and gold.isdisjoint(passage.sentences)


class CaseMaker:
    def __init__(self, corpus: Corpus, shortlister: Shortlister, chance: random.Random) -> None:
        self._corpus, self._shortlister, self._chance = corpus, shortlister, chance

    def _found(self, claim: str, allow: Allow | None = None) -> list[Sentence]:
        candidates = self._shortlister.find(self._corpus, claim, allow)
        return [candidate.sentence for candidate in worth_ranking(candidates)]

    def plain(self, claim: LabelledClaim) -> LabelledCase | None:
        """None where what was found is not known to decide the claim."""
        found = self._found(claim.text)
        gold = [sentence for sentence in found if is_gold(sentence.text, claim.evidence)]
        two_hops = len(claim.evidence) == 2 and claim.evidence[0].title != claim.evidence[1].title
        if not found or len(gold) < (2 if two_hops else min(len(claim.evidence), 1)):
            return None
        bearings = (BEARING[claim.label] if sentence in gold else Bearing.CONTEXT for sentence in found)
        return LabelledCase(claim.text, claim.label, tuple(zip(found, bearings, strict=True)))

    def page_removed(self, claim: LabelledClaim) -> LabelledCase | None:
        found = self._found(claim.text, without_own_pages(claim))
        wanted = set(terms(claim.text))
        if any(len(wanted.intersection(terms(f"{s.title} {s.text}"))) > 0.7 * len(wanted) for s in found):
            return None  # another page may well decide it too
        if not found or any(is_gold(sentence.text, claim.evidence) for sentence in found):
            return None
        return LabelledCase(claim.text, Label.UNSURE, tuple((sentence, Bearing.CONTEXT) for sentence in found))

    def edited(self, claim: LabelledClaim) -> LabelledCase | None:
        edit = counterfactual(claim.text, claim.evidence[0].text, self._chance) if len(claim.evidence) == 1 else None
        if not edit or edit.changed in claim.evidence[0].title or not (case := self.plain(claim)):
            return None
        gold = next(sentence for sentence, bearing in case.sentences if bearing is Bearing.FOR)
        sentences = tuple(
            (replace(gold, text=edit.evidence), BEARING[edit.label]) if sentence == gold else (sentence, bearing)
            for sentence, bearing in case.sentences
            if sentence == gold or (bearing is Bearing.CONTEXT and edit.changed not in sentence.text)
        )
        return LabelledCase(edit.claim, edit.label, sentences)

    def denied(self, claim: LabelledClaim) -> LabelledCase | None:
        """To deny a refuted claim is to be right. FEVER has almost no true claim with a "not" in it."""
        if not (text := denial(claim.text)) or not (case := self.plain(claim)):
            return None
        label = Label.SUPPORTED if claim.label is Label.REFUTED else Label.UNSURE
        return LabelledCase(
            text, label, tuple((s, b if b is Bearing.CONTEXT else Bearing.FOR) for s, b in case.sentences)
        )

    def two_parts(self, pair: tuple[LabelledClaim, LabelledClaim]) -> LabelledCase | None:
        """A supported claim joined to another about the same subject takes the other's label."""
        supported, other = pair
        claim = joined(pair, self._chance)
        sentences = tuple(
            (s, BEARING[other.label])
            if is_gold(s.text, other.evidence)
            else (s, Bearing.FOR if is_gold(s.text, supported.evidence) else Bearing.CONTEXT)
            for s in self._found(claim)
        )
        complete = all(any(is_gold(s.text, part.evidence) for s, _ in sentences) for part in pair if part.evidence)
        return LabelledCase(claim, other.label, sentences) if complete else None


def joined(pair: tuple[LabelledClaim, LabelledClaim], chance: random.Random) -> str:
    first, second = chance.sample([claim.text for claim in pair], 2)
    return f"{first.rstrip('.')} and {_SUBJECT.sub('', second, count=1)}"


def same_subject_pairs(
    claims: Sequence[LabelledClaim], chance: random.Random
) -> Iterator[tuple[LabelledClaim, LabelledClaim]]:
    by_subject: dict[str, list[LabelledClaim]] = defaultdict(list)
    for claim in claims:
        if (subject := _SUBJECT.match(claim.text)) and len(claim.evidence) <= 1:
            by_subject[subject[1]].append(claim)
    groups = list(by_subject.values())
    for _ in claims:
        group, label = chance.choice(groups), chance.choice(list(Label))
        supported, other = chance.choice(group), chance.choice(group)
        if supported.label is Label.SUPPORTED and other.label is label and other != supported:
            yield supported, other


def training_cases(data: Datasets, shortlister: Shortlister, count: int, seed: int) -> list[LabelledCase]:
    chance = random.Random(seed)
    claims, corpus = data.fever()
    chance.shuffle(claims)
    maker = CaseMaker(corpus, shortlister, chance)
    labelled = {label: [claim for claim in claims if claim.label is label] for label in Label}
    # Sentences from political debates, which an encyclopedia seldom settles.
    debates = [row["text"] for row in data.rows("detection/claimbuster_train") if row["checkworthy"]]
    off_subject = [LabelledClaim(text, Label.UNSURE) for text in chance.sample(debates, len(debates))]
    shares: list[tuple[float, Iterable[LabelledCase | None]]] = [
        (0.23, map(maker.plain, labelled[Label.SUPPORTED])),
        (0.29, map(maker.plain, labelled[Label.REFUTED])),
        (0.19, map(maker.plain, labelled[Label.UNSURE])),
        (0.04, map(maker.denied, reversed(labelled[Label.REFUTED]))),
        (0.01, map(maker.denied, reversed(labelled[Label.UNSURE]))),
        (0.05, map(maker.page_removed, (claim for claim in reversed(claims) if claim.evidence))),
        (0.02, map(maker.plain, off_subject)),
        (0.12, map(maker.edited, reversed(labelled[Label.SUPPORTED]))),
        (0.05, map(maker.two_parts, same_subject_pairs(claims, chance))),
    ]
    cases = [case for share, made in shares for case in islice(filter(None, made), round(share * count))]
    science, papers = data.scifact()
    return cases + list(filter(None, map(CaseMaker(papers, shortlister, chance).plain, science)))
