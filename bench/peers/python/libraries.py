"""How each Python library is set up and called.

Each is imported only when it is made, so that a process pays for no other. A schema comes as a
Parquet file with no rows, which they can all read without help.
"""

import os
from collections.abc import Callable, Iterator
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


class PyArrow:
    def __init__(self, threads: int) -> None:
        import pyarrow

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

    def to_parquet(self, path: str, schema_file: str, output: str) -> None:
        rows = self._scan(path, self._polars.read_parquet_schema(schema_file))
        rows.sink_parquet(output, compression="zstd", compression_level=1)


class DuckDB:
    def __init__(self, threads: int) -> None:
        import duckdb

        offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
        self._database = duckdb.connect(config={"threads": threads, **offline})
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

    def to_parquet(self, path: str, schema_file: str, output: str) -> None:
        self._database.execute(
            f"COPY ({self._scan(path, schema_file)}) TO {quoted(output)}"
            " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1)"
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
    "DataFusion": DataFusion,
}


def arrow_schema(schema_file: str | None) -> Any:
    from pyarrow import parquet

    return parquet.read_schema(schema_file) if schema_file else None


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
