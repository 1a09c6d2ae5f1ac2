"""Statistical English: places, measures and periods, and what a claim asserts of them."""
