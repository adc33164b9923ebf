"""Model solutions. They give the answer key, and a handout leaves them out."""
