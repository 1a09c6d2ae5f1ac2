"""Training of SURFACE's models, and its paper's experiments."""
