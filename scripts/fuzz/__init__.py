"""Damages the project's own files, to see that each ends in a result or a BlockrayError."""
