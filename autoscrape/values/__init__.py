"""Reading dates, numbers and money from text."""
