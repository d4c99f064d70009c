"""The Page value and the pure readers that judge it."""
