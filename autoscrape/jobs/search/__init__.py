"""Finding a form, and sending one search."""
