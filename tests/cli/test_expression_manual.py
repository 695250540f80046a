"""The examples in docs/expressions.md give what it says."""

import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).resolve().parents[2] / "docs/expressions.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def values(text):
    """The JSON values that stand one after another in `text`."""
    while text := text.strip():
        value, end = json.JSONDecoder().raw_decode(text)
        yield value
        text = text[end:]


EXAMPLES = [line.split(" -- ") for block in blocks("sql") for line in block.splitlines()]


@pytest.mark.parametrize(("expression", "result"), [(e.strip(), r) for e, r in EXAMPLES])
def test_example(cli, expression, result):
    (row,) = blocks("json")
    rows = cli.rows("query", "-", "--select", f"{expression} AS value", input=row.encode())
    assert json.dumps([it["value"] for it in rows]) == json.dumps(list(values(result)))
