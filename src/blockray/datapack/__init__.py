"""The generated ray-casting data pack, and the interpreter that verifies it."""
