"""JSON that the caller has in hand: a stream in pieces, messages, or a column of texts."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Unpack

import pyarrow as pa

from broadhead import _arrays, _checks, _native
from broadhead._arrays import ArrayLike
from broadhead._errors import Reject, warn
from broadhead._keywords import check_argument, checked, spelled_out
from broadhead._options import DecodeKeywords, SchemaLike
from broadhead._sources import Bytes


class Statistics(NamedTuple):
    """A decoder's totals."""

    rows: int
    rejected_rows: int
    nulled_values: int
    duplicate_keys: int
    replaced_characters: int
    quoted_numbers: int
    ignored_keys: int
    converted_offsets: int
    nul_bytes: int


_LOSSES = {
    "rejected_rows": "skipped {} bad row{}",
    "nulled_values": "read {} misfit value{} as null",
    "duplicate_keys": "found {} duplicate key{}; the last value of each is kept",
    "replaced_characters": "replaced {} invalid character{} with U+FFFD",
    "quoted_numbers": "put {} NaN or infinite number{} in quotes, to keep JSON text valid",
    "converted_offsets": (
        "converted {} time{} with a zone offset to UTC. To keep offsets, read times as strings"
    ),
    "nul_bytes": "passed over {} NUL byte{} between records",
}


class _Outlet:
    """Takes the rows out of a native decoder, after telling of all that they lack."""

    def __init__(
        self, native: _native.Decoder, on_reject: Callable[[Reject], object] | None
    ) -> None:
        self._native = native
        self._on_reject = on_reject
        self._rejects: deque[Reject] = deque()
        self._notices: deque[str] = deque()
        self._untold = dict(_LOSSES)
        if on_reject is not None:
            del self._untold["rejected_rows"], self._untold["nulled_values"]

    def take(self) -> tuple[pa.Table, pa.Array, int]:
        """If a callback or a warning raises, the rows stay for the next call."""
        self._rejects.extend(self._native.take_rejects())
        self._notices.extend(self._native.take_warnings())
        while self._notices:
            warn(self._notices.popleft())
        self._warn_of_losses()
        if self._on_reject is not None:
            while self._rejects:
                self._on_reject(self._rejects.popleft())
        self._rejects.clear()
        return self._native.take_rows()

    def _warn_of_losses(self) -> None:
        totals = Statistics(*self._native.statistics())._asdict()
        for loss in [loss for loss in self._untold if totals[loss] > 0]:
            notice = self._untold.pop(loss).format(f"{totals[loss]:,}", "s" * (totals[loss] > 1))
            if (row_kept := {"rejected_rows": False, "nulled_values": True}.get(loss)) is not None:
                first = next((it for it in self._rejects if it.row_kept == row_kept), None)
                notice += f"; the first is at {first.error}" if first else ""
            warn(notice)


class Decoder:
    """Turns JSON that arrives in pieces into rows, of a given schema or of one that evolves.

    It reads either one stream, cut anywhere, or separate messages, and serves one thread at a time.
    Each kind of loss gets one warning, at the first flush that has it; `statistics` counts on.

    >>> decoder = bh.Decoder("id: int64")
    >>> decoder.feed(b'{"id": 1} {"i')
    >>> decoder.flush().to_pylist()
    [{'id': 1}]
    >>> decoder.feed(b'd": 2}')
    >>> decoder.finish()
    >>> decoder.flush().to_pylist()
    [{'id': 2}]

    Without a schema, each flush has one that holds all rows so far.

    >>> decoder = bh.Decoder()
    >>> for piece in [b'{"id": 1}', b'{"id": 2}', b'{"id": 2.5}']:
    ...     decoder.feed(piece)
    ...     print(decoder.flush().schema, decoder.schema_changed)
    id: int64 True
    id: int64 False
    id: double True
    """

    schema: pa.Schema
    """The one that was given, or else that of the last flush."""
    schema_changed: bool
    """Whether the last flush had another schema than the one before it."""
    offset: int
    """The place in the stream after the last record that was flushed, for a checkpoint."""
    message_indices: pa.Array
    """For each row of the last flush that came from a message, that message's index from 0."""

    @spelled_out(DecodeKeywords)
    def __init__(
        self, schema: SchemaLike | None = None, **keywords: Unpack[DecodeKeywords]
    ) -> None:
        """`schema` is as in read_json."""
        options = checked(DecodeKeywords, keywords)
        given = check_argument("schema", _checks.optional(_checks.schema), schema)
        self.schema = pa.schema([]) if given is None else given
        self.schema_changed = False
        self.offset = 0
        self.message_indices = pa.array([], pa.int64())
        self._native = _native.make_decoder(given, options)
        self._outlet = _Outlet(self._native, options["on_reject"])

    def feed(self, data: Bytes | str) -> None:
        """Decodes the next bytes of the stream: all of them. It keeps no reference to them.

        After a DataError, flush still gives the rows before the bad record, and reset starts anew.
        """
        self._native.feed(_bytes(data))

    def feed_message(self, message: Bytes | str) -> None:
        """Decodes a text that stands alone, such as a Kafka payload. A broken one harms no other.

        >>> rejects = []
        >>> decoder = bh.Decoder("id: int64", on_bad_row="skip", on_reject=rejects.append)
        >>> for payload in [b'{"id": 1}', b'{"id":', b'{"id": 3}']:
        ...     decoder.feed_message(payload)
        >>> decoder.flush().to_pydict(), decoder.message_indices.to_pylist(), rejects[0].text
        ({'id': [1, 3]}, [0, 2], b'{"id":')
        """
        self._native.feed_message(_bytes(message))

    def feed_messages(self, messages: ArrayLike) -> None:
        """Feeds each value of an array as a message. A null takes an index and gives no row.

        After a DataError, the messages that follow the bad one have not been fed.
        """
        for chunk in _texts(messages).chunks:
            self._native.feed_messages(chunk)

    def flush(self) -> pa.Table:
        """Takes out the whole rows so far, after passing their rejects to `on_reject`."""
        rows, self.message_indices, self.offset = self._outlet.take()
        self.schema_changed = not rows.schema.equals(self.schema)
        self.schema = rows.schema
        return rows

    def finish(self) -> None:
        """Ends the stream, where a record that is cut off is a bad row. Flush afterwards."""
        self._native.finish()

    def reset(self) -> None:
        """Begins a new stream. Drops an incomplete record and any error; keeps whole rows."""
        self._native.reset()

    @property
    def statistics(self) -> Statistics:
        """The totals since the decoder was made."""
        return Statistics(*self._native.statistics())


@spelled_out(DecodeKeywords)
def parse_json(
    strings: ArrayLike,
    schema: SchemaLike | None = None,
    *,
    index_column: str | None = None,
    **keywords: Unpack[DecodeKeywords],
) -> pa.Table:
    """Parses a column of JSON texts, such as Kafka payloads, into a table with a row for each.

    A null or blank text gives a row of nulls. A text that is skipped gives none, and a broken one
    is skipped under `on_bad_row="null"` too. Where rows and texts do not line up, for that reason
    or under `framing="array"`, `index_column` names a last column with each row's text index.

    >>> bh.parse_json(['{"id": 1, "tags": ["a"]}', None, '{"id": 3}']).to_pydict()
    {'id': [1, None, 3], 'tags': [['a'], None, None]}
    """
    options = checked(DecodeKeywords, keywords)
    schema = check_argument("schema", _checks.optional(_checks.schema), schema)
    texts = _texts(strings)
    native = _native.parse_json(texts, schema, options)
    table, indices, _ = _Outlet(native, options["on_reject"]).take()
    if index_column is None:
        may_spread = options["framing"] not in (None, "records") or options["records"]
        if not may_spread and len(indices.unique()) < len(indices):
            warn("a text held several records, so the rows do not line up; see index_column")
        return table
    if index_column in table.column_names:
        raise ValueError(f"index_column: the rows already have a column {index_column!r}")
    return table.append_column(index_column, indices)


def _bytes(text: Bytes | str | None) -> Bytes:
    if text is None:
        raise _checks.wrong_type("bytes or a str", text)
    return text.encode() if isinstance(text, str) else text


def _texts(values: ArrayLike) -> pa.ChunkedArray:
    """As large_binary, which copies the offsets of plain strings and not their bytes."""
    found = _arrays.column(values)
    kind = found.type
    while isinstance(kind, pa.DictionaryType | pa.BaseExtensionType):
        is_encoded = isinstance(kind, pa.DictionaryType)
        kind = kind.value_type if is_encoded else kind.storage_type
        # Arrow's cast cannot spell out a dictionary of string views, which is what Polars has.
        plain = [
            _native.take(chunk.dictionary, chunk.indices) if is_encoded else chunk.storage
            for chunk in _arrays.chunks(found)
        ]
        found = pa.chunked_array(plain, kind)
    textual = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
    if kind not in (*textual, pa.binary(), pa.large_binary(), pa.binary_view()):
        raise TypeError(f"expected an array of strings or bytes, found one of {kind}")
    return pa.chunked_array(_arrays.chunks(found), kind).cast(pa.large_binary())
