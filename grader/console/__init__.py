"""Drives programs that read keys and print, and reads their output, for any lab and language."""
