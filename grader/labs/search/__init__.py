"""Finding a route through a grid: the described lab, and all that the eight-way lab shares with it."""
