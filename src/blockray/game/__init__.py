"""Facts about a game version: rules, block states, shapes, entities and random numbers."""
