"""grader.toml."""
