"""Crawling a forum: learn its links, then fetch its boards and threads and nothing else."""
