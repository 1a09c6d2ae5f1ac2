"""The providers outside the corpus: Wikipedia, the web, and other desks' fact-checks."""
