"""Claims in, candidate evidence out."""
