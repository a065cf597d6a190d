"""The process that runs Python code. It sees only its request and its folder.

It may run in the user's own Python, so it and all that it imports need only Python 3.9 and NumPy 1.21.
"""
