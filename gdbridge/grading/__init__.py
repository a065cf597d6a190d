"""The `grade` command, which checks each of a class's submissions as `check` does, in a sandbox of its own."""
