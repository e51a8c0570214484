"""Explosions: one seeded outcome, or every block's chance."""
