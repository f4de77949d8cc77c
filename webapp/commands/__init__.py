"""One file a command of `glassgpt`."""
