"""Saved forum pages to posts: tables or RDF, pseudonymised unless asked otherwise."""
