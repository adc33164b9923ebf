"""Each report turns a run into one format."""
