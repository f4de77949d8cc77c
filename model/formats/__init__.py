"""Other programs' files. Every rename and transpose happens here, once, at load."""
