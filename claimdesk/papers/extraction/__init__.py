"""Prabhakar, Mohtaj and Möller (2020), "Claim Extraction from Text using Transfer Learning"."""
