"""How a Page is got."""
