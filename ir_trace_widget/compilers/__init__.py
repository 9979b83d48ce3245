"""A folder for each compiler, whose `COMPILER` says what it provides."""
