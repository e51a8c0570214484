"""Multiblock models: meshes in, cut per block, fitted with hitboxes, and out."""
