"""What an instructor gives out: the student's kit, and the bundles for grading services."""
