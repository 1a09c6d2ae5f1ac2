"""The one HTTP client: its limits, its retries, and its guard on private addresses."""
