"""Child processes for untrusted code: starting them fast, confining them, and holding them to limits."""
