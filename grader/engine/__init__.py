"""The rules of marking, written once for every lab and language."""
