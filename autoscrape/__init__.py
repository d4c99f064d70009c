"""Scrape public records by the words on the page."""
