"""Research outside the corpus: who gets it, what it found, and whom it trusts."""
