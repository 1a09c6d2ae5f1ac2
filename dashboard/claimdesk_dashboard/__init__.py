"""The review desk. It loads no model."""
