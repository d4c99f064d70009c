"""Records with named fields: read from a source, told apart, joined and compared."""
