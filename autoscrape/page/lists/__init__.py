"""A page's lists of records, and the labelled facts of a single record."""
