"""Reading, staging and repairing users' source code. Nothing outside this package looks into that code."""
