"""The queue, workers, retries, politeness and progress."""
