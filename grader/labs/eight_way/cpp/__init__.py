"""The eight-way lab in C++: driving the menu program, and reading what it prints and saves."""
