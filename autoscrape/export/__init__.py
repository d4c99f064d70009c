"""Records to files, and the report of what was missed."""
