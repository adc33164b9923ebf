"""maze1–3, with the positions that a published lab report gives for them."""
