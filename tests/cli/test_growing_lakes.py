"""What one run leaves in a lake is safe from the next."""

import gzip
import json
from pathlib import Path

import pytest
from lakes import files_in, numbers_in, write_rows


@pytest.mark.parametrize("how", ["--skip-existing", "--append"])
@pytest.mark.parametrize("name", ["bad.jsonl", "bad.jsonl.gz"])
def test_the_rejects_of_earlier_runs_stay(cli, how, name):
    for day, junk in ("a", "first\n"), ("b", ""), ("c", "last\n"):
        Path(day).write_text('{"n": 1}\n' + junk)
        cli.run("convert", day, "-o", "out/", how, "--on-bad-row", "skip", "--rejects", name)
    text = Path(name).read_bytes()
    lines = (gzip.decompress(text) if name.endswith(".gz") else text).splitlines()
    assert [json.loads(line)["record"] for line in lines] == ["first", "last"]


@pytest.mark.parametrize("how", [(), ("--append",), ("--partition-by", "k")])
def test_a_lake_below_its_inputs_is_not_fed_its_own_files(cli, how):
    write_rows("in/a.jsonl", [{"n": 1, "k": "x"}])
    words = ("-o", "in/out/", "--skip-existing", *how)
    cli.run("convert", "in", *words)
    (file,) = files_in("in/out")
    assert (
        f"the input in/out/{file} lies in it" in cli.run("convert", "in", *words, status=2).stderr
    )
    cli.run("convert", "in/*.jsonl", *words)
    assert numbers_in("in/out") == [1]


@pytest.mark.parametrize("how", [("--max-file-bytes", "1000"), ("--append",)])
@pytest.mark.parametrize("again", ["--overwrite", "--skip-existing"])
def test_an_input_with_the_name_of_a_part_or_a_run_keeps_its_own_file(cli, how, again):
    write_rows("first/a.jsonl", [{"n": 1}])
    cli.run("convert", "first", "-o", "in/", "--format", "jsonl", *how)
    cli.run("convert", "in", "-o", "out/")
    write_rows("a.jsonl", [{"n": 2}])
    cli.run("convert", "a.jsonl", "-o", "out/", again)
    assert sorted(numbers_in("out")) == [1, 2]


def test_a_run_whose_types_clash_with_the_lake_warns(cli):
    def add(name, value):
        write_rows(f"in/{name}.jsonl", [{"n": value, "k": name}])
        return cli.run("convert", "in", "-o", "out/", "--partition-by", "k", "--skip-existing")

    add("a", 1)
    assert "fit together" not in add("b", 1.5).stderr
    said = add("c", "x").stderr
    assert "the files of the lake no longer fit together" in said
    assert "field n is " in said
