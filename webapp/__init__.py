"""The Flask app and the command line. The maths is all in the `model` package."""
