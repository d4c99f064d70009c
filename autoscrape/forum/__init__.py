"""All that is particular to forums: reading their pages, crawling them, exporting posts."""
