"""Seeded arrays for the kernels to work on."""

import numpy as np
import pyarrow as pa

ROWS = 1 << 16
LONGEST_LIST = 20
# A string view holds up to 12 bytes itself, and points to longer strings.
LONGEST_STRING = 20
DISTINCT_VALUES = 50

# In the lists of `haystacks`, by the name of the search. Each run takes the next needle.
NEEDLES = {"found once": [200, 201], "found many": [300, 301], "never found": [100, 101]}


class Arrays:
    """Makes arrays of ROWS rows, whose values are of one kind: int64, string or string_view."""

    def __init__(self, kind: str = "int64") -> None:
        self._kind = kind
        self._random = np.random.default_rng(1)
        if kind.startswith("string"):
            lengths = self._random.integers(3, LONGEST_STRING + 1, DISTINCT_VALUES)
            letters = [self._random.integers(ord("a"), ord("z") + 1, n) for n in lengths]
            self._vocabulary = pa.array(["".join(map(chr, word)) for word in letters])
        else:
            self._vocabulary = pa.array(self._random.integers(0, 1_000_000, DISTINCT_VALUES))
        self.needle = self._vocabulary[0].as_py()

    def _one_in(self, count: int, share: int) -> np.ndarray:
        return np.asarray(self._random.integers(0, share, count) == 0)

    def _draw(self, count: int, nulls: np.ndarray | None = None) -> pa.Array:
        picks = pa.array(self._random.integers(0, DISTINCT_VALUES, count), mask=nulls)
        values = self._vocabulary.take(picks)
        return values.cast(pa.string_view()) if self._kind == "string_view" else values

    def _offsets(self, longest: int) -> np.ndarray:
        return np.cumsum([0, *self._random.integers(1, longest + 1, ROWS)], dtype=np.int32)

    def values(self) -> pa.Array:
        return self._draw(ROWS)

    def nullable_values(self) -> pa.Array:
        return self._draw(ROWS, nulls=self._one_in(ROWS, 10))

    def mask(self) -> pa.Array:
        return pa.array(self._one_in(ROWS, 2))

    def lists(self) -> pa.Array:
        """No list is empty and nothing is null, since that is where the libraries' rules differ."""
        offsets = self._offsets(LONGEST_LIST)
        return pa.ListArray.from_arrays(offsets, self._draw(offsets[-1]))

    def vectors(self, length: int = 32) -> pa.Array:
        """Small whole numbers, so that sums are exact in any order."""
        elements = self._random.integers(-100, 100, ROWS * length).astype(np.float64)
        return pa.ListArray.from_arrays(np.arange(ROWS + 1, dtype=np.int32) * length, elements)

    def maps(self) -> pa.Array:
        """Each has the needle for a key, in a random place."""
        offsets = self._offsets(LONGEST_LIST // 2)
        lengths = np.diff(offsets)
        places = np.arange(offsets[-1]) - np.repeat(offsets[:-1], lengths)
        picks = (places - np.repeat(self._random.integers(0, lengths), lengths)) % DISTINCT_VALUES
        values = self._random.integers(0, 1_000_000, offsets[-1])
        return pa.MapArray.from_arrays(offsets, self._vocabulary.take(picks), values)

    def int32s(self, count: int, limit: int, half_null: bool = False) -> pa.Array:
        nulls = self._one_in(count, 2) if half_null else None
        return pa.array(self._random.integers(0, limit, count, dtype=np.int32), mask=nulls)

    def haystacks(self, rows: int, length: int) -> pa.Array:
        """A tenth of the lists are null. In the others, each needle to be found once stands in one
        place, and each to be found many times in about a quarter of them."""
        is_null = self._one_in(rows, 10)
        shape = (rows - int(is_null.sum()), length)
        once, many = NEEDLES["found once"], NEEDLES["found many"]
        others = self._random.integers(0, 100, shape)
        elements = np.where(others < 50, self._random.choice(many, shape), others)
        elements[:, : len(once)] = once
        elements = self._random.permuted(elements, axis=1)
        offsets = pa.array(np.cumsum([0, *np.where(is_null, 0, length)], dtype=np.int32))
        return pa.ListArray.from_arrays(offsets, elements.ravel(), mask=pa.array(is_null))
