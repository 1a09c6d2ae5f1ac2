"""Postgres holds the documents, the results and the work that is still to do."""
