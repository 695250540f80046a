"""How each Python library is set up and called.

Each is imported only when it is made, so that a process pays for no other. A schema comes as a
Parquet file with no rows, which they can all read without help.

`to_table` and `to_parquet` are whole jobs, which infer from every row. Their input is JSON Lines,
perhaps gzipped, a folder of such files, or one array in a file named *.json. `search` writes the
lines that meet a condition, and has no schema.
"""

import os
import tempfile
from collections.abc import Callable, Iterator
from glob import glob
from typing import Any

# Gives the library's own kind of table. Turning it into pyarrow's is not timed.
Work = Callable[[], Any]


class Broadhead:
    def __init__(self, threads: int) -> None:
        import broadhead

        self._broadhead = broadhead
        self._threads = threads

    def read(self, path: str, schema_file: str | None) -> Work:
        schema = arrow_schema(schema_file)
        return lambda: self._broadhead.read_json(path, schema=schema, threads=self._threads)

    def to_table(self, path: str) -> Any:
        return self._broadhead.read_json(path, threads=self._threads)


class PyArrow:
    def __init__(self, threads: int) -> None:
        import pyarrow.json

        pyarrow.set_cpu_count(threads)
        self._threads = threads

    def read(self, path: str, schema_file: str | None) -> Work:
        from pyarrow import json

        reading = json.ReadOptions(use_threads=self._threads > 1)
        parsing = json.ParseOptions(
            explicit_schema=arrow_schema(schema_file),
            unexpected_field_behavior="ignore" if schema_file else "infer",
        )
        return lambda: json.read_json(path, reading, parsing)

    def to_table(self, path: str) -> Any:
        return self.read(path, None)()

    def evaluate(self, expression: str, batch: Any) -> Work:
        import pyarrow
        from pyarrow import compute

        code = compile(expression, "<expression>", "eval")
        names = {"pa": pyarrow, "pc": compute} | {name: batch[name] for name in batch.schema.names}
        return lambda: pyarrow.record_batch([eval(code, names)], ["result"])


class Polars:
    def __init__(self, threads: int) -> None:
        os.environ["POLARS_MAX_THREADS"] = str(threads)
        import polars

        self._polars = polars

    def _scan(self, path: str, schema: Any) -> Any:
        """Reads timestamps as strings and then parses them, which is several times as fast as
        naming their type to the reader."""
        pl = self._polars

        def as_read(type_: Any) -> Any:
            if isinstance(type_, pl.Struct):
                return pl.Struct({field.name: as_read(field.dtype) for field in type_.fields})
            return pl.String if isinstance(type_, pl.Datetime) else type_

        def parsed(column: Any, types: dict[str, Any]) -> Iterator[Any]:
            for name, type_ in types.items():
                if isinstance(type_, pl.Datetime):
                    unit, zone = type_.time_unit, type_.time_zone
                    yield column(name).str.to_datetime(time_unit=unit, time_zone=zone)
                elif as_read(type_) != type_:
                    yield column(name).struct.with_fields(parsed(pl.field, type_.to_schema()))

        rows = pl.scan_ndjson(path, schema={name: as_read(type_) for name, type_ in schema.items()})
        return rows.with_columns(parsed(pl.col, schema))

    def read(self, path: str, schema_file: str | None) -> Work:
        if not schema_file:
            return lambda: self._polars.read_ndjson(path)
        schema = self._polars.read_parquet_schema(schema_file)
        return lambda: self._scan(path, schema).collect()

    def evaluate(self, expression: str, batch: Any) -> Work:
        pl = self._polars
        frame = pl.from_arrow(batch)
        column = eval(expression, {"pl": pl, "a": pl.col("a"), "b": pl.col("b")})
        return lambda: frame.select(column)

    def to_table(self, path: str) -> Any:
        return self._polars.read_ndjson(path, infer_schema_length=None)

    def to_parquet(self, path: str, output: str) -> None:
        zstd = {"compression": "zstd", "compression_level": 1}
        if path.endswith(".json"):
            self._polars.read_json(path, infer_schema_length=None).write_parquet(output, **zstd)
        elif os.path.isdir(path):
            # A scan of many files takes its schema from the first, and drops the others' keys.
            files = sorted(glob(pattern(path)))
            frames = self._polars.concat(map(self.to_table, files), how="diagonal_relaxed")
            frames.write_parquet(output, **zstd)
        else:
            self._polars.scan_ndjson(path, infer_schema_length=None).sink_parquet(output, **zstd)


class DuckDB:
    def __init__(self, threads: int) -> None:
        import duckdb

        offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        # By default it spills into the working folder, and leaves files there if it is stopped.
        spill = {"temp_directory": f"{tempfile.gettempdir()}/broadhead-duckdb"}
        self._database = duckdb.connect(config={"threads": threads, **offline, **spill})
        self._database.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
        self._tables = 0

    def _scan(self, path: str, schema_file: str | None) -> str:
        options = "format = 'newline_delimited'"
        if schema_file:
            empty = self._database.read_parquet(schema_file)
            columns = zip(empty.columns, map(str, empty.types), strict=True)
            members = ", ".join(f"{quoted(name)}: {quoted(type_)}" for name, type_ in columns)
            options += f", columns = {{{members}}}"
        return f"FROM read_json({quoted(path)}, {options})"

    def read(self, path: str, schema_file: str | None) -> Work:
        query = self._scan(path, schema_file)
        return lambda: self._database.sql(query).to_arrow_table()

    def evaluate(self, expression: str, batch: Any) -> Work:
        self._tables += 1
        self._database.from_arrow(batch).create(f"t{self._tables}")
        query = f"SELECT {expression} FROM t{self._tables}"
        return lambda: self._database.sql(query).to_arrow_table()

    def _scan_all(self, path: str) -> str:
        files = ", union_by_name = true" if os.path.isdir(path) else ""
        return f"FROM read_json({quoted(pattern(path))}, sample_size = -1{files})"

    def to_table(self, path: str) -> Any:
        return self._database.sql(self._scan_all(path)).to_arrow_table()

    def to_parquet(self, path: str, output: str) -> None:
        self._database.execute(
            f"COPY ({self._scan_all(path)}) TO {quoted(output)}"
            " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)"
        )

    def search(self, path: str, output: str, condition: str) -> None:
        self._database.execute(
            f"COPY (FROM read_ndjson_objects({quoted(path)}) WHERE {condition})"
            f" TO {quoted(output)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')"
        )


class Chdb:
    def __init__(self, threads: int) -> None:
        from chdb import session

        self._session = session.Session()
        settings = {
            "max_threads": threads,
            "input_format_max_rows_to_read_for_schema_inference": 10**12,
            "input_format_max_bytes_to_read_for_schema_inference": 10**12,
            # Else a field that is an object in some rows only is an error.
            "input_format_json_use_string_type_for_ambiguous_paths_in_named_tuples"
            "_inference_from_objects": 1,
            "schema_inference_mode": "'union'",
            "output_format_parquet_compression_method": "'zstd'",
            "output_format_compression_level": 1,
        }
        for name, value in settings.items():
            self._session.query(f"SET {name} = {value}")

    def keep_objects_as_text(self) -> None:
        """The way out where a nested field is a string in some rows and a list in others."""
        self._session.query(
            "SET input_format_json_try_infer_named_tuples_from_objects = 0,"
            " schema_inference_use_cache_for_file = 0, engine_file_truncate_on_insert = 1"
        )

    def _scan_all(self, path: str) -> str:
        return f"SELECT * FROM file({quoted(pattern(path))}, JSONEachRow)"

    def to_table(self, path: str) -> Any:
        import pyarrow

        query = f"{self._scan_all(path)} SETTINGS output_format_arrow_compression_method = 'none'"
        return pyarrow.ipc.open_file(self._session.query(query, "Arrow").bytes()).read_all()

    def to_parquet(self, path: str, output: str) -> None:
        self._session.query(
            f"INSERT INTO FUNCTION file({quoted(output)}, Parquet) {self._scan_all(path)}"
        )

    def search(self, path: str, output: str, condition: str) -> None:
        self._session.query(
            f"INSERT INTO FUNCTION file({quoted(output)}, LineAsString)"
            f" SELECT line FROM file({quoted(path)}, LineAsString) WHERE {condition}"
            " SETTINGS schema_inference_mode = 'default'"
        )


class DataFusion:
    def __init__(self, threads: int) -> None:
        import datafusion

        config = datafusion.SessionConfig().with_target_partitions(threads)
        # The default dialect has no lambdas.
        config = config.set("datafusion.sql_parser.dialect", "databricks")
        self._context = datafusion.SessionContext(config)
        self._tables = 0

    def read(self, path: str, schema_file: str | None) -> Work:
        options = {"schema": arrow_schema(schema_file), "file_extension": ".jsonl"}
        return lambda: self._context.read_json(path, **options).to_arrow_table()

    def evaluate(self, expression: str, batch: Any) -> Work:
        self._tables += 1
        self._context.register_record_batches(f"t{self._tables}", [[batch]])
        rows = self._context.sql(f"SELECT {expression} AS result FROM t{self._tables}")
        return lambda: rows.to_arrow_table()


LIBRARIES: dict[str, Any] = {
    "Broadhead": Broadhead,
    "pyarrow": PyArrow,
    "Polars": Polars,
    "DuckDB": DuckDB,
    "chdb": Chdb,
    "DataFusion": DataFusion,
}


def arrow_schema(schema_file: str | None) -> Any:
    from pyarrow import parquet

    return parquet.read_schema(schema_file) if schema_file else None


def pattern(path: str) -> str:
    return f"{path}/*.jsonl" if os.path.isdir(path) else path


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
