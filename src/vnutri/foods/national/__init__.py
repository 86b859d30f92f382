"""National tables of food composition: the two that ship, and a user's own."""
