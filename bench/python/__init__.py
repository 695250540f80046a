"""The bars of the Python package."""
