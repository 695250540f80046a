"""The list and map functions, under their SQL names.

scripts/python_functions.py writes this file from the table in src/expr/functions. After a change to
that table, run `make python-functions`.
"""

from broadhead._arrays import Argument, Value
from broadhead._calls import call, call_with_lambda

__all__ = [
    "array_contains",
    "array_has",
    "array_indexof",
    "array_position",
    "array_positions",
    "list_contains",
    "list_has",
    "list_indexof",
    "list_position",
    "list_positions",
]


def array_has(lists: Argument, needle: Argument) -> Value:
    """Whether the list holds the value. NULL if the value is NULL.

    >>> bh.array_has(['db', 'error'], 'error').as_py()
    True
    >>> bh.array_has([1, None], 2).as_py()
    False
    >>> bh.array_has([1, None], None).as_py() is None
    True
    """
    return call("array_has", lists, needle)


list_has = array_has
array_contains = array_has
list_contains = array_has


def array_position(lists: Argument, needle: Argument, start: Argument = 1) -> Value:
    """The position of the value's first match, or NULL. A NULL value matches NULL elements. The
    search begins at `start`, which must lie between 1 and the length plus 1, and must not be NULL.

    >>> bh.array_position(['a', 'b', 'a'], 'a').as_py()
    1
    >>> bh.array_position(['a', 'b', 'a'], 'a', 2).as_py()
    3
    >>> bh.array_position([6, None], None).as_py()
    2
    """
    return call("array_position", lists, needle, start)


list_position = array_position
array_indexof = array_position
list_indexof = array_position


def array_positions(lists: Argument, needle: Argument) -> Value:
    """The positions of all the value's matches. A NULL value matches NULL elements.

    >>> bh.array_positions([7, 8, 7], 7).as_py()
    [1, 3]
    >>> bh.array_positions([7, 8, 7], 9).as_py()
    []
    """
    return call("array_positions", lists, needle)


list_positions = array_positions
