"""The wall-follower lab: four movement functions, the right-hand walk, and the direct route."""
