"""A strict interpreter for the commands that ray-casting packs use."""
