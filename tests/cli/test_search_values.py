"""What the expressions of a search make of odd values, and of values that they only pass on."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def results(cli):
    """The text that an expression gives for each value of `a`, and the warnings."""

    def run(expression, values, *words):
        Path("in").write_text("".join(f'{{"a":{value},"b":0.5}}\n' for value in values))
        done = cli.run("query", "in", "--select", f"{expression} AS r", *words)
        rows = done.stdout.decode().splitlines()
        return [row.removeprefix('{"r":').removesuffix("}") for row in rows], done.stderr

    return run


@pytest.mark.parametrize("mode", [[], ["--typed"]])
@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a + 1", ['"NaN"', '"Infinity"', '"-Infinity"', "2.5"]),
        ("a > 0", ["false", "true", "false", "true"]),
        ("a = 0", ["false"] * 4),
        ("isnan(a)", ["true", "false", "false", "false"]),
        ("coalesce(a, 0)", ['"NaN"', '"Infinity"', '"-Infinity"', "1.5"]),
    ],
)
def test_floats_that_are_not_finite(results, mode, expression, expected):
    assert results(expression, ["NaN", "Infinity", "-Infinity", "1.5"], *mode)[0] == expected


@pytest.mark.parametrize("mode", [[], ["--typed"]])
@pytest.mark.parametrize(
    "values", [["2000", '"n/a"', "null", "[1]"], ['"2000"', '"n/a"', "null", '""']]
)
@pytest.mark.parametrize(
    ("function", "time"),
    [("to_timestamp", '"1970-01-01T00:33:20Z"'), ("epoch_ms", '"1970-01-01T00:00:02"')],
)
def test_a_count_that_is_no_number_is_null_and_counted(results, mode, values, function, time):
    rows, warnings = results(f"{function}(a)", values, *mode)
    assert rows == [time, "null", "null", "null"]
    assert f"{function}(a) passed over 2 values of a for not being a number" in warnings


def test_long_numbers_each_have_the_type_that_they_have_alone(results):
    types = {
        str(2**63): "UBIGINT",
        str(2**64 - 1): "UBIGINT",
        str(2**64): "DECIMAL(38,0)",
        str(-(2**63) - 1): "DECIMAL(38,0)",
        "9" * 39: "JSON",
        "99999999999999.99": "DECIMAL(38,2)",
        "99999999999999.96": "DECIMAL(38,2)",
        "99999999999999.999": "DECIMAL(38,3)",
        f"[1,{2**63}]": "UBIGINT[]",
        f"[-1,{2**63}]": "DECIMAL(38,0)[]",
        "[0.125,9007199254740993]": "DECIMAL(38,3)[]",
        "[0.5,9007199254740993]": "DECIMAL(38,1)[]",
    }
    assert results("typeof(a)", types)[0] == [f'"{name}"' for name in types.values()]


def test_nullif_takes_a_placeholder_out_of_numbers(results):
    assert results("nullif(a, 'n/a') * 2", ["7", "1.25"], "--typed") == (["14.0", "2.5"], "")
    assert results("nullif(a, 'n/a') * 2", ["7", '"n/a"', "1.25"])[0] == ["14", "null", "2.5"]


@pytest.mark.parametrize(
    ("expression", "form"),
    [
        ("coalesce(a, b)", "%s"),
        ("if(b > 0, a, 0.5)", "%s"),
        ("CASE WHEN b < 0 THEN b ELSE a END", "%s"),
        ("CASE b WHEN 0.5 THEN a END", "%s"),
        ("try_parse_json(a)", "%s"),
        ("[a, b]", "[%s,0.5]"),
        ("{x: a}", '{"x":%s}'),
    ],
)
def test_a_value_that_is_passed_on_keeps_its_text(results, expression, form):
    values = ["7", "2.50", "9007199254740993", "[1,2.50]", '[{"k":1},{"j":1E2}]']
    assert results(expression, values) == ([form % value for value in values], "")


@pytest.mark.parametrize("expression", ["a::TEXT", "a || ''", "concat(a)"])
def test_an_object_becomes_the_string_of_its_text(results, expression):
    value = '{"l":[{"k":1.50},{"j":1}]}'
    assert results(expression, [value]) == ([json.dumps(value)], "")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("map_keys(a)", ['["x","y"]', "[]", '["y","z"]', "null"]),
        ("map_values(a)", ["[1,2]", "[]", "[9007199254740993.0,0.5]", "null"]),
        ("map_extract(a, 'x')", ["[1]", "[]", "[]", "null"]),
        ("array_sum(map_values(a)) > 3", ["false", "null", "true", "null"]),
        ("cardinality(a)", ["2", "0", "2", "3"]),
    ],
)
def test_the_functions_of_maps_take_objects(results, expression, expected):
    values = ['{"x":1,"y":2}', "{}", '{"y":9007199254740993,"z":0.5}', "[1,2,3]"]
    assert results(expression, values)[0] == expected


def test_elements_meet_a_long_value_of_their_record(cli):
    records = [{"l": [n % 9000 for n in range(10_000)]}, {"l": []}, {"l": ["x", "y", "x"]}]
    Path("in").write_text("".join(json.dumps(record) + "\n" for record in records))
    rows = cli.rows("query", "in", "--select", "array_position(l, unnest(l)) AS p")
    assert [row["p"] for row in rows] == [n % 9000 + 1 for n in range(10_000)] + [1, 2, 1]


def test_elements_come_fewer_at_a_time_beside_a_huge_value(cli):
    Path("in").write_text(json.dumps({"s": "x" * (1 << 20), "l": [*range(40), "no"]}))
    done = cli.run("query", "in", "--select", "strlen(s || unnest(l)::INT) AS n", status=1)
    sizes = [json.loads(line)["n"] - (1 << 20) for line in done.stdout.splitlines()]
    assert sizes == [1] * 10 + [2] * 30


def test_an_interval_made_from_a_field_can_be_scaled(results):
    found, warnings = results("TIMESTAMP '2020-01-01' + to_hours(a) / 2", ["1", "null"])
    assert (found, warnings) == (['"2020-01-01T00:30:00"', "null"], "")
