"""Assets, shapes and source code that a mod can use."""
