"""The Pick step: from clicks on saved pages to a template."""
