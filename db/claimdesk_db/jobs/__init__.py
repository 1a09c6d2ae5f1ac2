"""The work to do, and the workers that do it."""
