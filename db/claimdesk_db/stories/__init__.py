"""Stories: which claims belong together, and what the queue, a story's page and Trends show of them."""
