"""Keywords that several functions share are declared once, as the fields of a TypedDict.

A type checker reads that through Unpack. Here it also gives the checks at run time, and the
signature and the text that help() shows.
"""

import difflib
import functools
import inspect
import textwrap
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Keyword:
    """What Annotated adds to a keyword's type."""

    default: object
    check: Callable[[Any], object]
    """Gives the value as the native module takes it, or raises TypeError or ValueError."""
    meaning: str


@functools.cache
def _declared(table: type) -> dict[str, tuple[object, Keyword]]:
    hints = typing.get_type_hints(table, include_extras=True)
    return {name: (hint.__origin__, hint.__metadata__[0]) for name, hint in hints.items()}


def checked(table: type, given: Mapping[str, object]) -> dict[str, Any]:
    """Every keyword of `table`, with its checked value or its default."""
    declared = _declared(table)
    for name in given.keys() - declared.keys():
        hint = "".join(f"; did you mean {near!r}?" for near in _nearest(name, list(declared)))
        raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    return {
        name: check_argument(name, keyword.check, given.get(name, keyword.default))
        for name, (_, keyword) in declared.items()
    }


def check_argument(name: str, check: Callable[[Any], object], value: object) -> Any:
    """Runs a check, and puts the argument's name into its complaint."""
    try:
        return check(value)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{name}: {error}") from None


def spelled_out(table: type) -> Callable[[Function], Function]:
    """Replaces a function's `**keywords` by those of `table`, in its signature and docstring."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        parameters = list(signature.parameters.values())[:-1]
        lines = [inspect.getdoc(function) or "", "", "Keywords", "--------"]
        for name, (hint, keyword) in _declared(table).items():
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(
                inspect.Parameter(name, kind, default=keyword.default, annotation=hint)
            )
            lines += [name, textwrap.indent(keyword.meaning, "    ")]
        function.__dict__["__signature__"] = signature.replace(parameters=parameters)
        function.__doc__ = "\n".join(lines)
        return function

    return decorate


def _nearest(word: str, words: list[str]) -> list[str]:
    # Other readers call it so, and max_columns is only spelled alike.
    if word == "columns":
        return ["select"] if "select" in words else []
    return difflib.get_close_matches(word, words, n=1)
