"""What a lab declares, and what a language makes of a submission. Plugins are written against this."""
