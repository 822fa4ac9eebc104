"""Folders, archives and bytes to blocks of text that keep their line numbers. `source` is the way in."""
