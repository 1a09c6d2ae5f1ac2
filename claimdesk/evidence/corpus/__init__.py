"""The pages that a desk trusts: their index, and search in it."""
