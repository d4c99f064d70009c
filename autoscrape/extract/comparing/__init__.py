"""What changed between two runs, or two exported files."""
