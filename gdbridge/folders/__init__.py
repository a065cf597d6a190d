"""Comparing a whole course: two folders in, a board out."""
