"""Saves: their folders, region files and chunks."""
