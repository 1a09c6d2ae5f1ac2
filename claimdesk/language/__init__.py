"""What differs by language: sentences, terms, numbers and dates."""
