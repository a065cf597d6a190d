"""The process that runs Python code. It sees only its request and its folder."""
