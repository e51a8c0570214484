"""Worlds, results and models in a browser, drawn by viser and driven by the engine."""
