"""Sources in, documents enqueued."""
