"""Statistical tables as publishers and desks save them."""
