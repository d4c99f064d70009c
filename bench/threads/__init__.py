"""Thread pages that real engines render from made-up posts."""
