"""Adds to a judged case the openings of the pages that its best sentences name, for a person to read beside them."""

from dataclasses import dataclass, replace

import numpy as np

from claimdesk.evidence.corpus.links import Link, linked_openings
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.verify.calibration import FLOOR, Linear, evidence_features
from claimdesk.verify.cases import Case, Judgement, Probabilities

# Names are followed from the best few sentences, if they may well be evidence.
MAX_FOLLOWED, MIN_FOLLOWED_SCORE = 3, 0.12


@dataclass(frozen=True)
class LinkFollower:
    corpus: Corpus
    scorer: Linear

    def follow(self, case: Case, judgement: Judgement) -> tuple[Case, Judgement]:
        """The verdict stays as it is. Only the sentences that are shown, and their order, can change."""
        case, judgement, features = with_links(self.corpus, case, judgement)
        return case, replace(judgement, scores=self.scorer.probabilities(features)[:, 1])


def with_links(corpus: Corpus, case: Case, judgement: Judgement) -> tuple[Case, Judgement, Probabilities]:
    """The case and its judgement with the linked openings added, and a row of features for each candidate."""
    candidates = {(c.sentence.title, c.sentence.text): c for c in case.candidates}
    links: dict[tuple[str, str], Link] = {}
    for index in judgement.ranked()[:MAX_FOLLOWED]:
        if (score := judgement.scores[index]) >= MIN_FOLLOWED_SCORE:
            for opening, link in linked_openings(corpus, case.claim.text, case.candidates[index].sentence, score):
                key = opening.sentence.title, opening.sentence.text
                candidates.setdefault(key, opening)
                links.setdefault(key, link)

    best, known = case.candidates[judgement.ranked()[0]], len(case.candidates)
    set_aside = tuple(c for c in case.set_aside if (c.sentence.title, c.sentence.text) not in links)
    case = replace(case, candidates=tuple(candidates.values()), set_aside=set_aside)
    added = Judgement.unread(case)
    judgement = replace(
        judgement,
        bearings=np.vstack([judgement.bearings, added.bearings[known:]]),
        scores=np.append(judgement.scores, added.scores[known:]),
    )
    own = [
        (c.likelihood > 0, c.coverage, c.same_page(best), key in links, *links.get(key, Link()))
        for key, c in candidates.items()
    ]
    return case, judgement, np.column_stack([own, np.log(judgement.scores + FLOOR), evidence_features(case, judgement)])
