"""Calls a function of the native table with whatever Python hands it."""

from collections.abc import Mapping

from broadhead import _arrays, _checks, _native
from broadhead._arrays import Argument, Value
from broadhead._expressions import evaluate_columns
from broadhead._keywords import check_argument

_FUNCTIONS = {function.name(): function for function in _native.functions()}


def call(name: str, *arguments: Argument) -> Value:
    """An optional argument that was left out is an Ellipsis."""
    function = _FUNCTIONS[name]
    result = function.call(arguments)
    return result if result is not None else function.call(_converted(function, arguments))


def call_with_lambda(
    name: str, lists: Argument, function: str, columns: Mapping[str, Argument]
) -> Value:
    check_argument("the lambda", _checks.text, function)
    values = {key: _arrays.argument(value) for key, value in columns.items()}
    values["lists"] = _arrays.argument(lists, depth=1)
    typed = {key: it if _arrays.is_array(it) else _arrays.scalar(it) for key, it in values.items()}
    return evaluate_columns(f"{name}(lists, {function})", typed)


def _converted(function: _native.Function, arguments: tuple[Argument, ...]) -> tuple[Argument, ...]:
    values = list(arguments)
    while values and values[-1] is ...:
        values.pop()
    parameters = function.parameters()
    roles = [parameters[min(i, len(parameters) - 1)][1] for i in range(len(values))]
    if any(value is ... for value in values):
        raise TypeError(f"{function.name()}: an argument is given after one that is left out")

    # The lists go first, since how deep they nest tells an element from a column of elements.
    element_depth = 0
    for i in sorted(range(len(values)), key=lambda i: roles[i] != "list"):
        if roles[i] == "map" or (roles[i] == "list" and isinstance(values[i], Mapping)):
            values[i] = _arrays.maps(values[i])
        elif roles[i] == "list":
            values[i] = _arrays.argument(values[i], depth=1)
            depth = _arrays.list_depth(getattr(values[i], "type", None))
            element_depth = max(element_depth, depth - 1)
        else:
            values[i] = _arrays.argument(values[i], element_depth if roles[i] == "element" else 0)
    return tuple(values)
