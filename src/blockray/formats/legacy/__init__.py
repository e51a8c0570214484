"""Blocks from before 1.13, which had numbers for names and left much to their neighbours."""
