#include "broadhead/json/decoder.h"

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <arrow/record_batch.h>

#include "broadhead/c.h"
#include "broadhead/json/evolving_decoder.h"
#include "c/error.h"
#include "c/export.h"
#include "c/handlers.h"
#include "c/options.h"

namespace c = broadhead::c;
namespace json = broadhead::json;

struct BroadheadDecoder {
  std::unique_ptr<json::Decoder> inner;
  /// `inner`, if it infers its schema.
  const json::EvolvingDecoder* evolving = nullptr;
  c::Handlers handlers;
  mutable BroadheadStatistics statistics{};
  /// Set while a flush holds rows that the caller has not got. Nothing may follow their loss.
  bool has_lost_rows = false;
};

namespace {

arrow::Result<std::unique_ptr<BroadheadDecoder>> NewDecoder(const BroadheadOptions& options) {
  const broadhead::ReadOptions& read = options.query.read;
  if (!options.for_readers_only.empty()) {
    return c::Misuse("the option `", options.for_readers_only, "` is only for the file reader");
  }
  if (read.schema_is_partial) {
    return c::Misuse("`unknown` = \"infer\" is only for the file reader");
  }
  auto decoder = std::make_unique<BroadheadDecoder>();
  decoder->handlers = options.handlers;
  if (read.schema != nullptr) {
    ARROW_ASSIGN_OR_RAISE(decoder->inner,
                          json::Decoder::Make(read.schema, read.json, options.pool));
  } else {
    ARROW_ASSIGN_OR_RAISE(auto evolving, json::EvolvingDecoder::Make(read.json, options.pool));
    decoder->evolving = evolving.get();
    decoder->inner = std::move(evolving);
  }
  return decoder;
}

arrow::Status RequireUsable(const BroadheadDecoder* decoder) {
  ARROW_RETURN_NOT_OK(c::RequireArguments({{"decoder", decoder}}));
  if (!decoder->has_lost_rows) return arrow::Status::OK();
  return c::Misuse("the decoder lost rows in a flush that failed, and cannot go on");
}

arrow::Result<std::string_view> GivenBytes(const void* bytes, size_t size) {
  if (size == 0) return std::string_view("");
  ARROW_RETURN_NOT_OK(c::RequireArguments({{"bytes", bytes}}));
  return std::string_view(static_cast<const char*>(bytes), size);
}

}  // namespace

const BroadheadError* broadhead_decoder_new(const BroadheadOptions* options,
                                            BroadheadDecoder** decoder) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(c::RequireArguments({{"decoder", decoder}}));
    *decoder = nullptr;
    ARROW_ASSIGN_OR_RAISE(auto made, NewDecoder(options ? *options : BroadheadOptions()));
    *decoder = made.release();
    return arrow::Status::OK();
  });
}

void broadhead_decoder_free(BroadheadDecoder* decoder) { delete decoder; }

const BroadheadError* broadhead_decoder_feed(BroadheadDecoder* decoder, const void* bytes,
                                             size_t size, size_t* used) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(c::RequireArguments({{"used", used}}));
    *used = 0;
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    ARROW_ASSIGN_OR_RAISE(const std::string_view text, GivenBytes(bytes, size));
    ARROW_ASSIGN_OR_RAISE(*used, decoder->inner->Feed(text));
    return arrow::Status::OK();
  });
}

const BroadheadError* broadhead_decoder_feed_message(BroadheadDecoder* decoder, const void* bytes,
                                                     size_t size) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    ARROW_ASSIGN_OR_RAISE(const std::string_view text, GivenBytes(bytes, size));
    return decoder->inner->FeedMessage(text);
  });
}

const BroadheadError* broadhead_decoder_finish(BroadheadDecoder* decoder) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    return decoder->inner->Finish();
  });
}

const BroadheadError* broadhead_decoder_flush(BroadheadDecoder* decoder, ArrowSchema* schema,
                                              ArrowArray* rows) {
  c::MarkReleased(schema);
  c::MarkReleased(rows);
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    ARROW_RETURN_NOT_OK(c::RequireArguments({{"rows", rows}}));
    ARROW_ASSIGN_OR_RAISE(const json::Batch batch, decoder->inner->Flush());
    decoder->has_lost_rows = true;
    for (const json::Reject& reject : batch.rejects) decoder->handlers.Report(reject);
    if (decoder->evolving != nullptr) {
      for (const auto& warning : decoder->evolving->new_warnings()) {
        decoder->handlers.Notify(warning.message);
      }
    }
    ARROW_RETURN_NOT_OK(c::Export(*batch.rows, schema, rows));
    decoder->has_lost_rows = false;
    return arrow::Status::OK();
  });
}

const BroadheadError* broadhead_decoder_reset(BroadheadDecoder* decoder) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    decoder->inner->Reset();
    return arrow::Status::OK();
  });
}

const BroadheadError* broadhead_decoder_check_schema(const BroadheadDecoder* decoder) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(RequireUsable(decoder));
    return decoder->inner->schema_match().ToStatus();
  });
}

bool broadhead_decoder_is_full(const BroadheadDecoder* decoder) { return decoder->inner->full(); }

bool broadhead_decoder_is_between_records(const BroadheadDecoder* decoder) {
  return decoder->inner->between_records();
}

const BroadheadStatistics* broadhead_decoder_statistics(const BroadheadDecoder* decoder) {
  const json::Statistics& totals = decoder->inner->statistics();
  decoder->statistics = {.rows = totals.rows,
                         .rejected_rows = totals.rejected_rows,
                         .nulled_values = totals.nulled_values,
                         .duplicate_keys = totals.duplicate_keys,
                         .replaced_characters = totals.replaced_characters,
                         .quoted_numbers = totals.quoted_numbers,
                         .ignored_keys = totals.ignored_keys,
                         .converted_offsets = totals.converted_offsets,
                         .nul_bytes = totals.nul_bytes};
  return &decoder->statistics;
}
