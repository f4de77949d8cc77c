"""Turn the Markdown files in webapp/lessons into pages."""
