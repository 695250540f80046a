// The C interface: the push decoder, the file reader and two kernels, for C99 and for any language
// that can call C. Data crosses by the Arrow C data and stream interfaces, without a copy.
//
// Errors     A function that can fail returns NULL, or an error for the caller to free. After a
//            failure its outputs hold nothing to free or release. No exception leaves a function.
// Arguments  Texts end in a zero byte. A pointer may be NULL only where that is said. Nothing that
//            an argument points to is kept after the call, but for arrays and handlers' contexts.
// Arrays     A function takes over each ArrowArray that it is given, even if it fails, and releases
//            it once no result shares its buffers. It only reads an ArrowSchema. What it gives is
//            the caller's to release, on any thread, and may outlive the object that gave it.
// Threads    An object serves one thread at a time, and may move between threads. Different objects
//            need no lock, and several threads may make decoders and readers from the same options.
// Versions   Only the library allocates the structs below, and later versions only add members at
//            their ends. Options go by name.

#pragma once

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming): this is C.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "broadhead/export.h"

#ifdef __cplusplus
extern "C" {
#endif

// <arrow/c/abi.h> defines these, as does nanoarrow.
struct ArrowArray;
struct ArrowArrayStream;
struct ArrowSchema;

// Errors

enum {
  /// A kernel or an expression failed on a value, a columnar file is damaged, or anything else.
  BROADHEAD_ERROR_OTHER = 1,
  /// The request is wrong: an option, a schema, an expression or the type of an argument.
  BROADHEAD_ERROR_USAGE = 2,
  /// A record is not JSON, or does not fit the schema. Only this kind has a place.
  BROADHEAD_ERROR_DATA = 3,
  BROADHEAD_ERROR_IO = 4,
  BROADHEAD_ERROR_MEMORY = 5
};

/// No text of an error is NULL. One that does not apply is empty.
typedef struct BroadheadError {
  int32_t kind;
  /// The system's errno, or 0.
  int32_t error_number;
  /// Complete by itself: the place, the field and the cause.
  const char* message;
  /// The file's name.
  const char* source;
  /// Such as "user.tags[2]".
  const char* field;
  /// The line, and the byte within it, count from 1. They are 0 if unknown.
  int64_t line;
  int64_t column;
  /// Bytes from the start of the input.
  int64_t offset;
} BroadheadError;

/// `error` may be NULL.
BROADHEAD_EXPORT void broadhead_error_free(const BroadheadError* error);

// Options

typedef struct BroadheadOptions BroadheadOptions;

/// A bad record that the option on_bad_row let pass.
typedef struct BroadheadReject {
  const BroadheadError* error;
  /// The record as it stood in the input.
  const char* bytes;
  size_t size;
  /// The index of its message, from 0, or -1 if it came from a stream.
  int64_t message_index;
  /// Whether it still made a row, with nulls for its misfit values.
  bool row_kept;
} BroadheadReject;

/// A handler runs on the caller's thread, during a call to its decoder or reader, which it must not
/// use. What it is shown lasts until it returns. Its context must outlive the decoder or reader.
typedef void (*BroadheadRejectHandler)(void* context, const BroadheadReject* reject);
typedef void (*BroadheadNoticeHandler)(void* context, const char* notice);

BROADHEAD_EXPORT const BroadheadError* broadhead_options_new(BroadheadOptions** options);

/// `options` may be NULL. Decoders and readers keep a copy of their own.
BROADHEAD_EXPORT void broadhead_options_free(BroadheadOptions* options);

/// Sets an option, such as "on_bad_row" to "skip". docs/c-and-rust.md lists them.
BROADHEAD_EXPORT const BroadheadError* broadhead_options_set(BroadheadOptions* options,
                                                             const char* name, const char* value);

/// `schema` is a struct with a field for each column. The option "schema" takes schema text.
BROADHEAD_EXPORT const BroadheadError* broadhead_options_set_schema(
    BroadheadOptions* options, const struct ArrowSchema* schema);

/// Hears of each reject, in input order. `handler` and `context` may be NULL.
BROADHEAD_EXPORT void broadhead_options_on_reject(BroadheadOptions* options,
                                                  BroadheadRejectHandler handler, void* context);

/// Hears of fields that inference left as text and, at the end of a reader, of the counts of rows
/// and values that were skipped or changed. `handler` and `context` may be NULL.
BROADHEAD_EXPORT void broadhead_options_on_notice(BroadheadOptions* options,
                                                  BroadheadNoticeHandler handler, void* context);

// The push decoder

/// Turns UTF-8 JSON, fed in pieces of any size, into batches. It does no I/O and starts no thread.
///
/// After an error in the data, a flush still gives the rows before the bad record, and feeding and
/// finishing repeat the error until a reset. After a failed flush, the decoder can only be freed.
typedef struct BroadheadDecoder BroadheadDecoder;

/// Totals since the decoder was made.
typedef struct BroadheadStatistics {
  /// Whole rows, flushed or not.
  int64_t rows;
  int64_t rejected_rows;
  /// Misfit values that became null.
  int64_t nulled_values;
  /// Values that gave way to a later one under the same key.
  int64_t duplicate_keys;
  /// Invalid UTF-8 sequences and lone surrogates that became U+FFFD.
  int64_t replaced_characters;
  /// NaN and infinities that were put in quotes to keep JSON text valid.
  int64_t quoted_numbers;
  /// Keys that the schema does not have.
  int64_t ignored_keys;
  /// Timestamps that were written with an offset other than zero, and are held in UTC.
  int64_t converted_offsets;
  /// NUL bytes between records, which were passed over.
  int64_t nul_bytes;
} BroadheadStatistics;

/// Without a schema among the options, each flush has one that holds all rows so far. `options` may
/// be NULL.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_new(const BroadheadOptions* options,
                                                             BroadheadDecoder** decoder);

/// `decoder` may be NULL.
BROADHEAD_EXPORT void broadhead_decoder_free(BroadheadDecoder* decoder);

/// Decodes the next bytes of the stream. All are `used`, unless the batch is full. They need no
/// padding, and `bytes` may be NULL if there are none.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_feed(BroadheadDecoder* decoder,
                                                              const void* bytes, size_t size,
                                                              size_t* used);

/// Decodes a message that stands alone, such as a Kafka payload, even if the batch is full. A
/// broken message never affects another, and needs no reset.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_feed_message(BroadheadDecoder* decoder,
                                                                      const void* bytes,
                                                                      size_t size);

/// Declares the end of the stream, where a record that is cut off is a bad row. The last record may
/// only now be complete, so flush afterwards.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_finish(BroadheadDecoder* decoder);

/// Reports the rejects so far, and takes out the whole rows as a struct array, which may be empty.
/// A record that is still incomplete stays for the next batch. `schema` may be NULL.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_flush(BroadheadDecoder* decoder,
                                                               struct ArrowSchema* schema,
                                                               struct ArrowArray* rows);

/// Begins a new stream at line 1. Drops an incomplete record and any error in the data; keeps rows.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_reset(BroadheadDecoder* decoder);

/// Fails if the records so far had keys, but none of the schema, so that all their rows are null.
/// Ask at the end of a whole input.
BROADHEAD_EXPORT const BroadheadError* broadhead_decoder_check_schema(
    const BroadheadDecoder* decoder);

/// Whether the batch has reached a limit, so that the stream takes no more until a flush.
BROADHEAD_EXPORT bool broadhead_decoder_is_full(const BroadheadDecoder* decoder);

/// Whether the bytes so far end outside of any record, array of records or envelope.
BROADHEAD_EXPORT bool broadhead_decoder_is_between_records(const BroadheadDecoder* decoder);

/// They last until the next call that feeds, finishes, flushes, resets or frees the decoder.
BROADHEAD_EXPORT const BroadheadStatistics* broadhead_decoder_statistics(
    const BroadheadDecoder* decoder);

// The file reader

/// Opens files, folders, globs or URIs of JSON, Parquet or Arrow IPC as one stream of batches, none
/// of them empty. Rows before a bad one come before its error, which then repeats. The stream works
/// on Arrow's pool of threads until it is released. `options` may be NULL.
BROADHEAD_EXPORT const BroadheadError* broadhead_read(const char* const* paths, size_t count,
                                                      const BroadheadOptions* options,
                                                      struct ArrowArrayStream* stream);

/// The error with which a stream of broadhead_read has failed, or NULL. The stream owns it.
BROADHEAD_EXPORT const BroadheadError* broadhead_stream_error(
    const struct ArrowArrayStream* stream);

// Kernels
//
// Arrays must be valid Arrow. They may be sliced, and their buffers need be neither aligned nor
// padded. `result_type` may be NULL.

/// The values at `indices`, which count from 0, are of any integer type and are always checked. A
/// null index gives a null. The result has the type of the values. A batch goes as a struct array.
BROADHEAD_EXPORT const BroadheadError* broadhead_take(const struct ArrowSchema* values_type,
                                                      struct ArrowArray* values,
                                                      const struct ArrowSchema* indices_type,
                                                      struct ArrowArray* indices,
                                                      struct ArrowSchema* result_type,
                                                      struct ArrowArray* result);

/// For each list, the position of the first element that matches the needle, from 1 and as uint64,
/// or null. A null needle matches null elements. The search begins at `start`, or at 1 if that and
/// its type are NULL. `needle` and `start` have a value for each list, or one for all.
BROADHEAD_EXPORT const BroadheadError* broadhead_array_position(
    const struct ArrowSchema* lists_type, struct ArrowArray* lists,
    const struct ArrowSchema* needle_type, struct ArrowArray* needle,
    const struct ArrowSchema* start_type, struct ArrowArray* start, struct ArrowSchema* result_type,
    struct ArrowArray* result);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-use-using, readability-identifier-naming)
