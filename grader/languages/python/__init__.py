"""Python submissions. `language` and `program` run in the judge; `child`, and all it imports, in the sandbox."""
