"""The posts of an issue thread, and whose they are."""
