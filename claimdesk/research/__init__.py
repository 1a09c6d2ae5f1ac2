"""Research: a claim is sent to providers outside the corpus, and what they find joins its verdict."""
