"""Races Broadhead against the libraries that people could pick instead."""
