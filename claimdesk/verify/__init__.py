"""Claims and evidence in, verdicts out."""
