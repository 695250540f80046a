//! The declarations of `broadhead/c.h`, which has their contracts.

use std::ffi::{c_char, c_void};

use arrow_array::ffi::{FFI_ArrowArray as Array, FFI_ArrowSchema as Schema};
use arrow_array::ffi_stream::FFI_ArrowArrayStream as Stream;

pub const ERROR_USAGE: i32 = 2;
pub const ERROR_DATA: i32 = 3;
pub const ERROR_IO: i32 = 4;
pub const ERROR_MEMORY: i32 = 5;

#[repr(C)]
pub struct Error {
    pub kind: i32,
    pub error_number: i32,
    pub message: *const c_char,
    pub source: *const c_char,
    pub field: *const c_char,
    pub line: i64,
    pub column: i64,
    pub offset: i64,
}

#[repr(C)]
pub struct Reject {
    pub error: *const Error,
    pub bytes: *const u8,
    pub size: usize,
    pub message_index: i64,
    pub row_kept: bool,
}

/// A decoder's totals since it was made.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Whole rows, flushed or not.
    pub rows: u64,
    /// Bad records that made no row.
    pub rejected_rows: u64,
    /// Misfit values that became null.
    pub nulled_values: u64,
    /// Values that gave way to a later one under the same key.
    pub duplicate_keys: u64,
    /// Invalid UTF-8 sequences and lone surrogates that became U+FFFD.
    pub replaced_characters: u64,
    /// NaN and infinities that were put in quotes to keep JSON text valid.
    pub quoted_numbers: u64,
    /// Keys that the schema does not have.
    pub ignored_keys: u64,
    /// Timestamps that were written with an offset other than zero, and are held in UTC.
    pub converted_offsets: u64,
    /// NUL bytes between records, which were passed over.
    pub nul_bytes: u64,
}

#[repr(C)]
pub struct Options([u8; 0]);

#[repr(C)]
pub struct Decoder([u8; 0]);

type Status = *const Error;
type Handler<T> = unsafe extern "C" fn(context: *mut c_void, shown: *const T);

unsafe extern "C" {
    pub fn broadhead_error_free(error: *const Error);

    pub fn broadhead_options_new(options: *mut *mut Options) -> Status;
    pub fn broadhead_options_free(options: *mut Options);
    pub fn broadhead_options_set(
        options: *mut Options,
        name: *const c_char,
        value: *const c_char,
    ) -> Status;
    pub fn broadhead_options_set_schema(options: *mut Options, schema: *const Schema) -> Status;
    pub fn broadhead_options_on_reject(
        options: *mut Options,
        handler: Handler<Reject>,
        context: *mut c_void,
    );
    pub fn broadhead_options_on_notice(
        options: *mut Options,
        handler: Handler<c_char>,
        context: *mut c_void,
    );

    pub fn broadhead_decoder_new(options: *const Options, decoder: *mut *mut Decoder) -> Status;
    pub fn broadhead_decoder_free(decoder: *mut Decoder);
    pub fn broadhead_decoder_feed(
        decoder: *mut Decoder,
        bytes: *const u8,
        size: usize,
        used: *mut usize,
    ) -> Status;
    pub fn broadhead_decoder_feed_message(
        decoder: *mut Decoder,
        bytes: *const u8,
        size: usize,
    ) -> Status;
    pub fn broadhead_decoder_finish(decoder: *mut Decoder) -> Status;
    pub fn broadhead_decoder_flush(
        decoder: *mut Decoder,
        schema: *mut Schema,
        rows: *mut Array,
    ) -> Status;
    pub fn broadhead_decoder_reset(decoder: *mut Decoder) -> Status;
    pub fn broadhead_decoder_check_schema(decoder: *const Decoder) -> Status;
    pub fn broadhead_decoder_is_full(decoder: *const Decoder) -> bool;
    pub fn broadhead_decoder_is_between_records(decoder: *const Decoder) -> bool;
    pub fn broadhead_decoder_statistics(decoder: *const Decoder) -> *const Statistics;

    pub fn broadhead_read(
        paths: *const *const c_char,
        count: usize,
        options: *const Options,
        stream: *mut Stream,
    ) -> Status;
    pub fn broadhead_stream_error(stream: *const Stream) -> *const Error;

    pub fn broadhead_take(
        values_type: *const Schema,
        values: *mut Array,
        indices_type: *const Schema,
        indices: *mut Array,
        result_type: *mut Schema,
        result: *mut Array,
    ) -> Status;
    pub fn broadhead_array_position(
        lists_type: *const Schema,
        lists: *mut Array,
        needle_type: *const Schema,
        needle: *mut Array,
        start_type: *const Schema,
        start: *mut Array,
        result_type: *mut Schema,
        result: *mut Array,
    ) -> Status;
}
