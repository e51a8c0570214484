"""Saves and schematics, in and out."""
