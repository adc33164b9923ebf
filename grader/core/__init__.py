"""What every other package stands on: the records of a result, errors, text, files and wording."""
