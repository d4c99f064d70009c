"""Reading JSON: its records, what it says of them, and the request for the next ones."""
