"""From paths on the command line to one hand-in per student."""
