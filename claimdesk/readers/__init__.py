"""Files in, records out. A row that cannot be used comes out as `Rejected`, and the rest are still read."""
