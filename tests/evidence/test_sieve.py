from hypothesis import example, given
from hypothesis import strategies as st

from claimdesk.evidence.corpus.sieve import Sieve

# With few letters, many words begin and end alike.
WORDS = st.text("ab1é語", min_size=1, max_size=6)
TEXTS = st.text("ab1é語  ", max_size=30)


@given(st.lists(WORDS, unique=True), st.lists(TEXTS))
@example(["a", "abbab"], ["a", " a ", "", "  ", "b a", "abaab abbab"])
@example([], [])
def test_sifting_finds_what_splitting_would(wanted, texts):
    sifted = Sieve(wanted).sift(texts)
    found = [(at, word) for at, text in enumerate(texts) for word in text.split() if word in wanted]
    assert [(at, wanted[word]) for at, word in zip(sifted.texts, sifted.words, strict=True)] == found
    assert sifted.lengths.tolist() == [len(text.split()) for text in texts]
