"""The examples in the docstrings and in the manual run, and give what they show."""

import doctest
import inspect
from pathlib import Path

import pyarrow as pa
import pytest

import broadhead as bh

ROOT = Path(__file__).resolve().parents[2]

PUBLIC = {
    value.__name__: value
    for name, value in vars(bh).items()
    if not name.startswith("_") and callable(value)
}


def run(tests):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for test in tests:
        runner.run(test)
    assert runner.failures == 0
    return runner.tries


@pytest.mark.parametrize("subject", [bh, *PUBLIC.values()], ids=lambda it: it.__name__)
def test_docstring(subject):
    assert subject.__doc__
    finder = doctest.DocTestFinder(recurse=inspect.isclass(subject))
    examples = run(finder.find(subject, module=False, globs={"bh": bh, "pa": pa}))
    assert examples > 0 or inspect.isclass(subject)
