"""What a site says in its own voice: totals, caps, errors and refusals."""
