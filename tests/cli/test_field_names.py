"""Names that can mean more than one field, with types and without."""

import json
import re

import pytest

pytestmark = pytest.mark.parametrize("mode", [[], ["--typed"]])


def query(cli, mode, records, *words):
    text = "".join(json.dumps(record) + "\n" for record in records)
    with open("in.jsonl", "w", encoding="utf-8") as file:
        file.write(text)
    done = cli.run("query", "in.jsonl", *mode, *words)
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_path_finds_a_key_spelt_with_dots(cli, mode):
    records = [
        {"log.level": "E", "http.status": 500},
        {"log": {"level": "E"}, "http.status": 502},
        {"log": {"level": "I"}, "log.level": "E"},
    ]
    found = query(cli, mode, records, "--where", "log.level = 'E'", "--select", "http.status")
    assert found == [{"status": 500}, {"status": 502}]


def test_a_field_hides_the_clock(cli, mode):
    select = (
        "current_date AS field, CURRENT_DATE AS clock, current_timestamp > '2025-01-01' AS late"
    )
    (row,) = query(cli, mode, [{"current_date": "soon"}], "--select", select)
    assert (row["field"], row["late"]) == ("soon", True)
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", row["clock"])


def test_the_clock_is_read_once_for_a_query(cli, mode):
    # Each record is a remainder that the condition's clock may leave.
    records = [{"n": n} for n in range(1000)]
    words = ["--where", "n = epoch_us(now()) % 1000", "--select", "n, epoch_us(now()) % 1000 AS m"]
    (row,) = query(cli, mode, records, *words)
    assert row["n"] == row["m"]
