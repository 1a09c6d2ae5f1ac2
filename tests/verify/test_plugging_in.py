"""The examples of docs/python.md, in which a retriever and a judge take the place of the built-in ones."""

from claimdesk import Bearing, Candidate, Checker, Judgement, Label, Reason, Sentence

NOTES = [Sentence("Mars", "Mars has two moons.", provider="notes"), Sentence("Venus", "Venus is not cold.")]


class NotesRetriever:
    def retrieve(self, claims):
        return [[Candidate(note) for note in NOTES if note.title in claim.text] for claim in claims]


class WordingJudge:
    def judge(self, cases):
        return [Judgement.by_sentence([self.read(case.claim, c.sentence) for c in case.candidates]) for case in cases]

    def read(self, claim, sentence):
        if sentence.text == claim.text:
            return 0.9, 0.0, 0.1
        if sentence.text.replace(" not ", " ") == claim.text:
            return 0.0, 0.9, 0.1
        return 0.0, 0.0, 1.0


def test_a_retriever_and_a_judge_of_ones_own_need_no_corpus_and_keep_the_rules():
    checker = Checker(retriever=NotesRetriever(), judge=WordingJudge())
    verdicts = checker.verify(["Mars has two moons.", "Venus is cold.", "Mars is red.", "Pluto is small."])
    assert [(verdict.label, verdict.reason) for verdict in verdicts] == [
        (Label.SUPPORTED, None),
        (Label.REFUTED, None),
        (Label.UNSURE, Reason.WEAK_EVIDENCE),
        (Label.UNSURE, Reason.NO_EVIDENCE),
    ]
    assert [(item.bearing, item.provider) for item in verdicts[0].evidence] == [(Bearing.FOR, "notes")]
    assert verdicts[0].model_version.endswith("+WordingJudge+NotesRetriever")


def test_the_built_in_judge_reads_what_another_retriever_finds():
    (verdict,) = Checker(retriever=NotesRetriever()).verify(["Mars has no moons."])
    assert (verdict.label, verdict.corpus_version) == (Label.REFUTED, None)


def test_another_judge_reads_what_the_corpus_has(sample_folder):
    claim = "Mars is the fourth planet from the Sun."
    (verdict,) = Checker(sample_folder, judge=WordingJudge()).verify([claim])
    assert (verdict.label, verdict.evidence[0].provider) == (Label.SUPPORTED, "corpus")
