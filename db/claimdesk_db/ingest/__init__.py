"""What comes in, and what the workers make of it."""
