"""Reading forum pages: posts on a thread page, rows on an index page, and the dates in both."""
