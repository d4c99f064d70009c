"""The real browser: the only code that uses Selenium."""
