"""The Take away step: a run's tables, where each row came from, and the downloads."""
