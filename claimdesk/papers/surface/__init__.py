"""Padia, Ferraro and Finin (2018), "SURFACE: Semantically Rich Fact Validation with Explanations"."""
