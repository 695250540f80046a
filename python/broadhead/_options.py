"""The keywords of reading, under the names of the command line's options.

`_keywords.checked(ReadKeywords, given)` makes the dict that ToReadOptions takes in the native
module. It can be pickled if its callbacks can.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, TypeAlias, TypedDict

import pyarrow as pa

from broadhead import _checks
from broadhead._checks import count, flag, one_of, optional, text, texts
from broadhead._errors import Reject
from broadhead._keywords import Keyword
from broadhead._progress import Progress, ProgressLine

SchemaLike: TypeAlias = pa.Schema | str

INT32_MAX = 2**31 - 1
MOST_THREADS = 1024


def _progress(value: object) -> object:
    if isinstance(value, bool) or value is None:
        return ProgressLine() if value else None
    return _checks.function(value)


def _select(value: str | Sequence[str]) -> str:
    # A comment in one item must not swallow the next.
    return value if isinstance(value, str) else "\n, ".join(map(text, value))


class _JsonKeywords(TypedDict, total=False):
    framing: Annotated[
        Literal["records", "array"] | None,
        Keyword(
            None,
            one_of("records", "array", None),
            'Whether rows are top-level values ("records") or the elements of an "array".',
        ),
    ]
    records: Annotated[
        str | Sequence[str] | None,
        Keyword(None, texts("."), 'The way to the rows in an envelope: "data.items", or its keys.'),
    ]
    on_bad_row: Annotated[
        Literal["fail", "skip", "null"],
        Keyword(
            "fail",
            one_of("fail", "skip", "null"),
            'Whether to "fail", to "skip" the row, or to make a misfit value "null".',
        ),
    ]
    on_reject: Annotated[
        Callable[[Reject], object] | None,
        Keyword(None, optional(_checks.function), "Called with each Reject, in input order."),
    ]
    invalid_text: Annotated[
        Literal["error", "replace"],
        Keyword("error", one_of("error", "replace"), '"replace" reads invalid UTF-8 as U+FFFD.'),
    ]
    null_values: Annotated[
        str | Sequence[str] | None,
        Keyword(None, texts(","), 'Strings to read as null: ["N/A", "-"], or "N/A,-".'),
    ]
    strict: Annotated[bool, Keyword(False, flag, "Refuse NaN and Infinity.")]
    binary: Annotated[
        Literal["base64", "hex"],
        Keyword("base64", one_of("base64", "hex"), 'How JSON spells binary: "base64" or "hex".'),
    ]
    no_timestamps: Annotated[bool, Keyword(False, flag, "Infer date-times as strings.")]
    mixed: Annotated[
        Literal["json", "string"],
        Keyword("json", one_of("json", "string"), 'Infer mixed kinds as "json" or as "string".'),
    ]
    max_depth: Annotated[int, Keyword(1024, count(1, INT32_MAX), "Most levels of nesting.")]
    max_record_bytes: Annotated[int, Keyword(2**30, count(1), "Most bytes in one record.")]
    max_columns: Annotated[int, Keyword(10_000, count(1, INT32_MAX), "Most inferred columns.")]


class DecodeKeywords(_JsonKeywords, total=False):
    """For text that the caller hands over."""

    unknown: Annotated[
        Literal["ignore", "error"],
        Keyword(
            "ignore", one_of("ignore", "error"), 'For keys outside the schema: "ignore" or "error".'
        ),
    ]


class ReadKeywords(_JsonKeywords, total=False):
    """For sources that Broadhead reads."""

    schema: Annotated[
        SchemaLike | None,
        Keyword(
            None,
            optional(_checks.schema),
            'A pyarrow.Schema, or text such as "id: int64, tags: list<string>".\n'
            "By default it is inferred, and fits every row.",
        ),
    ]
    unknown: Annotated[
        Literal["ignore", "error", "infer"],
        Keyword(
            "ignore",
            one_of("ignore", "error", "infer"),
            'For keys outside the schema: "ignore", "error", or "infer" their types.',
        ),
    ]
    infer_rows: Annotated[
        int | None,
        Keyword(
            None,
            optional(count(1)),
            "Infer from this many rows. A later key or type makes a bad row.",
        ),
    ]
    filename_column: Annotated[
        str | None,
        Keyword(None, optional(text), "The name of a last column with each row's source."),
    ]
    threads: Annotated[
        int | None,
        Keyword(
            None,
            optional(count(0, MOST_THREADS)),
            "How many threads may work at once. By default, pyarrow.cpu_count().",
        ),
    ]
    progress: Annotated[
        bool | Callable[[Progress], object] | None,
        Keyword(
            False,
            _progress,
            "True shows a long read on standard error. A function is given each Progress.",
        ),
    ]


class QueryKeywords(ReadKeywords, total=False):
    """For sources whose rows are wanted."""

    select: Annotated[
        str | Sequence[str] | None,
        Keyword(
            None,
            optional(_select),
            'SQL expressions for the columns, such as "id, user.name AS who".\n'
            "Only the fields that select and where use are decoded.",
        ),
    ]
    where: Annotated[
        str | None, Keyword(None, optional(text), "Keep the rows for which this SQL is true.")
    ]
    limit: Annotated[int | None, Keyword(None, optional(count(0)), "Stop after this many rows.")]
