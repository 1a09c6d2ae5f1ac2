"""The tables of the corpus: how they are stored and fetched, and which of their series a claim is about."""
