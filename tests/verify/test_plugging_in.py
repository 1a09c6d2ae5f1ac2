"""A retriever and a judge of one's own take the place of the built-in ones."""

import re
import subprocess
import sys

from claimdesk import Bearing, Candidate, Checker, Judgement, Label, Reason, Sentence
from support import ROOT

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


def test_the_manuals_example_runs():
    _, example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    printed = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True, check=True)
    assert printed.stdout == "SUPPORTED\nREFUTED\n"
