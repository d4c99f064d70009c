"""From saved pages to records. Reads the store, never a site."""
