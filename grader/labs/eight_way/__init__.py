"""The eight-way lab: generate a maze of 0s and 1s, solve it, draw it and save the route."""
