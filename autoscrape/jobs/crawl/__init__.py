"""Following links."""
