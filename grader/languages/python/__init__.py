"""Python submissions. `language` and `program` run in the judge; `child` and its imports in the sandbox."""
