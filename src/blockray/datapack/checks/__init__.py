"""Running a pack in the interpreter, to see whether it is right and what it costs."""
