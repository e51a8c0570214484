"""Terminal maps and pictures."""
