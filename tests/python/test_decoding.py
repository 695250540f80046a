"""Decoder and parse_json."""

import pyarrow as pa
import pytest

import broadhead as bh

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_stream_may_be_cut_anywhere(size):
    text = '{"a": "é"}\n{"a": "b"} {"a": null}'.encode()
    decoder = bh.Decoder("a: string")
    tables = []
    for at in range(0, len(text), size):
        piece = bytearray(text[at : at + size])
        decoder.feed(piece)
        piece.clear()
        tables.append(decoder.flush())
    decoder.finish()
    tables.append(decoder.flush())
    assert pa.concat_tables(tables).to_pydict() == {"a": ["é", "b", None]}
    assert decoder.offset == len(text)


def test_feed_takes_more_than_a_batch():
    decoder = bh.Decoder("value: int8")
    decoder.feed(b"1\n" * 2_500_000)
    table = decoder.flush()
    assert table.num_rows == decoder.statistics.rows == 2_500_000
    assert table["value"].num_chunks > 1


def test_an_error_keeps_the_rows_before_it_until_a_reset():
    decoder = bh.Decoder("a: int8")
    for _ in range(2):
        with pytest.raises(bh.DataError) as caught:
            decoder.feed('{"a": 1}\n{"a": 300}\n')
        assert (caught.value.file, caught.value.line, caught.value.path) == (None, 2, "a")
    assert decoder.flush().to_pydict() == {"a": [1]}
    decoder.reset()
    decoder.feed(b'{"a": 2} {"a"')
    with pytest.raises(bh.DataError):
        decoder.finish()
    assert decoder.flush().to_pydict() == {"a": [2]}


def test_messages_keep_their_indices_and_rejects():
    rejects = []
    decoder = bh.Decoder("a: int8", on_bad_row="null", on_reject=rejects.append)
    decoder.feed_message('{"a": 1}')
    decoder.feed_messages(pa.chunked_array([['{"a":', None], ['{"a": "x"}', '{"a": 5}']]))
    assert decoder.flush().to_pydict() == {"a": [1, None, 5]}
    assert decoder.message_indices.to_pylist() == [0, 3, 4]
    assert [(it.message_index, it.row_kept) for it in rejects] == [(1, False), (3, True)]


def test_a_message_does_not_drop_a_record_in_progress():
    decoder = bh.Decoder("a: int8")
    decoder.feed(b'{"a": ')
    with pytest.raises(ValueError, match="middle of a stream"):
        decoder.feed_message(b'{"a": 2}')
    decoder.feed(b"1}")
    decoder.finish()
    decoder.feed_message(b'{"a": 2}')
    assert decoder.flush().to_pydict() == {"a": [1, 2]}
    with pytest.raises(TypeError, match="expected bytes or a str, found None"):
        decoder.feed_message(None)


def test_a_failing_callback_loses_neither_rows_nor_later_rejects():
    heard = []

    def hear(reject):
        heard.append(reject.text)
        if len(heard) == 1:
            raise LookupError

    decoder = bh.Decoder("a: int8", on_bad_row="skip", on_reject=hear)
    decoder.feed(b'{"a": 1}\n{"a": 300}\n{"a": 400}\n')
    with pytest.raises(LookupError):
        decoder.flush()
    assert decoder.flush().to_pydict() == {"a": [1]}
    assert heard == [b'{"a": 300}', b'{"a": 400}']


def test_each_kind_of_loss_is_warned_of_once():
    decoder = bh.Decoder("a: int8", on_bad_row="skip")
    decoder.feed(b'{"a": 300}\n{"a": 1, "a": 2}\n')
    with pytest.warns(bh.DataWarning) as caught:
        decoder.flush()
    skipped, duplicate = (str(warning.message) for warning in caught)
    assert skipped.startswith("skipped 1 bad row; the first is at line 1")
    assert duplicate.startswith("found 1 duplicate key;")
    decoder.feed(b'{"a": 300}\n')
    decoder.flush()
    assert decoder.statistics == bh.Statistics(1, 2, 0, 1, 0, 0, 0, 0, 0)


TEXTS = ['{"a": 1}', None, " ", '{\n"a": 2.5, "b": ["x"]}']


@pytest.mark.parametrize(
    "column",
    [
        TEXTS,
        pa.array(TEXTS, pa.binary()),
        pa.array(TEXTS, pa.string_view()),
        pa.array(TEXTS, pa.json_()),
        pa.array(TEXTS).dictionary_encode(),
        pa.chunked_array([pa.array(["{]", *TEXTS])[1:3], [], TEXTS[2:]], pa.string()),
    ],
)
@pytest.mark.parametrize("schema", [None, "a: double, b: list<string>"])
def test_rows_line_up_with_texts(column, schema):
    table = bh.parse_json(column, schema)
    assert table.to_pydict() == {"a": [1, None, None, 2.5], "b": [None, None, None, ["x"]]}


@pytest.mark.parametrize(
    ("texts", "schema", "values"),
    [
        ([None, "[1]", "[]"], None, [None, [1], []]),
        (['[{"a": 1}, {"a": 2}]'], None, [[{"a": 1}, {"a": 2}]]),
        (["1", "2"], None, [1, 2]),
        ([None, "1"], "value: int8", [None, 1]),
        ([None, '{"value": 1}'], "value: int8", [None, 1]),
        ([], "value: int8", []),
    ],
)
def test_a_text_that_is_no_object_is_one_value(texts, schema, values):
    assert bh.parse_json(texts, schema).to_pydict() == {"value": values}


def test_texts_with_no_values_still_count():
    assert bh.parse_json([None, None]).num_rows == 2
    assert bh.parse_json([]).num_rows == 0
    with pytest.raises(bh.DataError, match="message 1"):
        bh.parse_json(['{"a": 1}', None], "a: int8 not null")


def test_a_broken_text_spoils_neither_its_neighbour_nor_the_schema():
    texts = ['{"a": 1}', '{"b":', "2}", '{"a": 3}']
    with pytest.raises(bh.DataError) as caught:
        bh.parse_json(texts)
    assert caught.value.file == "message 1"
    with pytest.warns(bh.DataWarning, match="skipped"):
        table = bh.parse_json(texts, on_bad_row="skip", index_column="at")
    assert table.to_pydict() == {"a": [1, 3], "at": [0, 3]}


def test_junk_after_a_record_is_blamed_and_not_the_record():
    with pytest.raises(bh.DataError, match=r"message 1, line 1, column 10: .*'junk'"):
        bh.parse_json([None, '{"a": 1} junk'])


def test_a_warning_names_the_text_as_errors_do():
    with pytest.warns(bh.DataWarning, match="^message 3, line 2: field a "):
        bh.parse_json(['{\n"a": 1\n}', None, "{}", '\n{"a": [1]}'])


def test_several_rows_from_one_text():
    texts = ['[{"a": 1}, {"a": 2}]', None, '[{"a": 3}]']
    table = bh.parse_json(texts, framing="array", index_column="at")
    assert table.to_pydict() == {"a": [1, 2, 3], "at": [0, 0, 2]}
    with pytest.warns(bh.DataWarning, match="do not line up"):
        assert bh.parse_json(['{"a": 1} {"a": 2}']).num_rows == 2


@pytest.mark.parametrize("texts", [[1, 2], '{"a": 1}', None])
def test_only_a_column_of_texts_is_taken(texts):
    with pytest.raises(TypeError, match="expected an array"):
        bh.parse_json(texts)


@pytest.mark.parametrize("blank", ["\ufeff", " \ufeff", "\ufeff\n\ufeff "])
def test_a_byte_order_mark_is_no_content(blank):
    texts = ['\ufeff{"value": 1}', blank, '{"value": 3}']
    for schema in (None, "value: int64"):
        assert bh.parse_json(texts, schema).to_pydict() == {"value": [1, None, 3]}


def test_texts_may_be_a_dictionary_of_views():
    texts = pa.array(['{"a": 1}', '{"a": 2}'], pa.string_view())
    column = pa.DictionaryArray.from_arrays([1, None, 0, 1], texts)
    assert bh.parse_json(column).to_pydict() == {"a": [2, None, 1, 2]}


def test_keys_outside_the_schema_are_counted():
    decoder = bh.Decoder("id: int64")
    decoder.feed(b'{"late": 1} {"id": 2, "late": 1, "later": 2}')
    assert decoder.flush().num_rows == 2
    assert decoder.statistics.ignored_keys == 3


def test_a_schema_that_matches_no_key_of_any_text_is_an_error():
    with pytest.raises(bh.DataError, match=r"message 1, .* matches no key"):
        bh.parse_json([None, '{"ID": 1}'], "id: int64")
    with pytest.raises(bh.DataError, match="matches no key"):
        bh.read_json(b'{"ID": 1}', schema="id: int64")
