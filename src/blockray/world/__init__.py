"""Blocks and entities in space, and the flat arrays that kernels read."""
