"""Reading, staging and running Python code."""
