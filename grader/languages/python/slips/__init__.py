"""The search for slips. `search` runs in the judge, and the rest in the sandbox; see docs/slips.md."""
