"""The readers of tables: in HTML or ARIA, of plain blocks, of text, and as calendars."""
