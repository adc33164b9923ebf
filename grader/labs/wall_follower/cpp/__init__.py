"""The wall-follower lab in C++: calling the four functions, and reading what SolveMaze prints."""
