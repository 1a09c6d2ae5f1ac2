"""What goes out: exports, changes and counts."""
