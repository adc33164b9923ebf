"""What an instructor does with raw marks: adjusts them, compares them, and takes them to the LMS."""
