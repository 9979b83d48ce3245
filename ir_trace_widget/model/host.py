"""Whose process this is."""

is_ours = False
"""True in the command line. A program that only imports the package is never forked."""
