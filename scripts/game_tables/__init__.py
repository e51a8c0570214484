"""Derives the tables in src/blockray/game/data: `python -m scripts.game_tables`."""
