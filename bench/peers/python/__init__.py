"""The workers and commands that are written in Python."""
