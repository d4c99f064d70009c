"""The output folder: saved pages and their index."""
