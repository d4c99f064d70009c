"""A page's forms: their fields, labels and buttons, and the request that each sends."""
