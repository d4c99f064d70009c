"""The controls that lead to the rest of a list: pagers, A-to-Z bars and tabs."""
