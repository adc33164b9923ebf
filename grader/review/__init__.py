"""`grade review`: the pages on which an instructor reads the code, comments and decides."""
