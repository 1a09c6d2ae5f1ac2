import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.language.sentences import MAX_SENTENCE_CHARACTERS, sentence_spans, split_sentences

PIECES = st.sampled_from(
    [".", "!", "?", "…", " ", "\n", "\r\n", '"', ")", "Dr.", "U.S.", "The ", "word", "5", "🎉", "x" * 600]
)
TEXTS = st.one_of(st.text(), st.lists(PIECES, max_size=30).map("".join))


@given(TEXTS)
def test_spans_are_in_order_and_leave_out_only_white_space(text):
    end = 0
    for start, stop in sentence_spans(text):
        assert end <= start < stop <= start + MAX_SENTENCE_CHARACTERS
        assert not text[end:start].strip()
        assert text[start:stop] == text[start:stop].strip()
        end = stop
    assert not text[end:].strip()


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith moved to St. Louis in Jan. 2020.", "He paid $3.50."],
        ["J. K. Rowling lives in the U.K.", "She writes."],
        ["The U.S. Senate met at 9a.m. on Monday.", "It voted."],
        ['"Is it true?" she asked.', "It is!", "no capital here."],
        ["The song reached No. 1 in May.", "See example.org/a.b for more."],
    ],
)
def test_full_stops_that_end_nothing_are_passed_over(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_break_ends_a_headline_but_not_a_wrapped_sentence():
    wrapped = "The council said on Monday that the old harbour wall would be\nrebuilt next spring."
    assert split_sentences(f"Wall to be rebuilt\n{wrapped}") == ["Wall to be rebuilt", wrapped]
