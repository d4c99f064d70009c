"""Crawl by topic: how relevant a page is, and which link to follow next."""
