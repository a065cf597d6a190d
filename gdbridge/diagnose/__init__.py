"""Explaining a difference: naming its cause where a replay or a repair proves one, and shrinking its input."""
