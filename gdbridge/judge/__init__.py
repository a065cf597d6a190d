"""Judging linked values: what rounding allows, and the checks that follow for each case."""
