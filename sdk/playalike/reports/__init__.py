"""The HTML pages: one set of templates and one plotting layer."""
