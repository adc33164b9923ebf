"""The command line. It only wires things together: a small file per command."""
