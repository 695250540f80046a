"""Loads the libraries that the native module needs, if they are the right ones."""

import importlib

import _broadhead_launcher

_broadhead_launcher.find_pyarrow()

# The loader takes a library that is already loaded, wherever it came from.
importlib.import_module("pyarrow.lib")
