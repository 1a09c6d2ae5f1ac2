import pytest

from claimdesk.detect.scoring import Scorer, Scores
from claimdesk.records.documents import Document


@pytest.fixture
def extract(checker, monkeypatch):
    """A document's claims when the model admits every statement, so that only the rules are under test."""
    monkeypatch.setattr(Scorer, "score", lambda _, texts, __: dict.fromkeys(texts, Scores(1, 1, 1, None)))
    return lambda text, **fields: checker.detect([Document(text, **fields)])[0].claims
