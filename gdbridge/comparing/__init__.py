"""A comparison from start to end: from the targets that a user names to finished results."""
