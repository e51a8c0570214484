"""The functions and tags of the ray-casting pack, written on a small command builder."""
