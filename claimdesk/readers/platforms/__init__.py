"""One module for each platform's posts."""
