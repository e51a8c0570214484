"""Segments against block shapes and entity boxes."""
