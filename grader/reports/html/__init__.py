"""Self-contained pages: one per student, and the index of a class."""
