#include "json/every_way.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>
#include <sstream>
#include <utility>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/util/bit_util.h>

#include "broadhead/json/writer.h"
#include "broadhead/text.h"
#include "broadhead/version.h"
#include "json/internal.h"
#include "simd/text/padding.h"
#include "support/buffers.h"
#include "support/warnings.h"

namespace broadhead::test {
namespace {

constexpr int64_t kMostCuts = 400;
constexpr std::array<int64_t, 3> kBatchSizes = {1, 3, 8192};

// A line of spaces that outlasts the start of a piece, which is read from a copy.
constexpr int64_t kLeadBytes = (8 << 10) + 1;

struct Way {
  std::string target;
  bool force_tape = false;
  int64_t batch_rows = kBatchSizes.back();
  /// The length of the first piece, and of each after it.
  size_t first_piece = SIZE_MAX;
  size_t later_pieces = SIZE_MAX;
  bool in_middle = false;
  json::Effort effort = json::Effort::kDecode;

  std::string ToString() const {
    std::ostringstream text;
    text << target << (force_tape ? ", tape" : ", direct") << ", batches of " << batch_rows;
    if (first_piece != SIZE_MAX) text << ", cut at " << first_piece;
    if (later_pieces != SIZE_MAX) text << " and then every " << later_pieces;
    if (in_middle) text << ", in the middle of a large piece";
    if (effort == json::Effort::kSkim) text << ", skimming";
    return text.str();
  }
};

// Gives the pin back, also when a failure throws.
class Targets {
 public:
  Targets() = default;
  Targets(const Targets&) = delete;
  Targets& operator=(const Targets&) = delete;
  ~Targets() { EXPECT_TRUE(PinSimdTarget(original_).ok()); }

  size_t size() const { return names_.size(); }
  const std::string& operator[](size_t turn) const { return names_[turn % size()]; }

 private:
  std::string original_{SimdTarget()};
  std::vector<std::string> names_ = SupportedSimdTargets();
};

std::vector<size_t> CutsOf(std::string_view text) {
  // An odd stride does not fall in step with vectors.
  const size_t stride = text.size() / kMostCuts | 1;
  std::vector<size_t> cuts;
  for (size_t cut = 1; cut < text.size(); cut += stride) cuts.push_back(cut);
  return cuts;
}

// `hidden` marks the slots under a null struct.
bool HasZerosUnderNulls(const arrow::ArrayData& data, std::vector<bool> hidden) {
  const arrow::DataType* type = data.type.get();
  if (type->id() == arrow::Type::EXTENSION) {
    type = static_cast<const arrow::ExtensionType*>(type)->storage_type().get();
  }
  const arrow::Type::type id = type->id();
  if (id == arrow::Type::NA || id == arrow::Type::RUN_END_ENCODED) return true;
  hidden.resize(data.length);
  for (int64_t i = 0; i < data.length; ++i) {
    if (!hidden[i] && !data.IsNull(i)) continue;
    hidden[i] = true;
    if (id == arrow::Type::BOOL) {
      if (arrow::bit_util::GetBit(data.buffers[1]->data(), i)) return false;
    } else if (const int width = type->byte_width(); width > 0) {
      const std::string_view bytes(data.buffers[1]->data_as<char>() + i * width, width);
      if (bytes.find_first_not_of('\0') != std::string_view::npos) return false;
    } else if (arrow::is_binary_like(id) || id == arrow::Type::LIST || id == arrow::Type::MAP) {
      if (data.GetValues<int32_t>(1)[i] != data.GetValues<int32_t>(1)[i + 1]) return false;
    }
  }
  if (id != arrow::Type::STRUCT) hidden.clear();
  for (const auto& child : data.child_data) {
    if (!HasZerosUnderNulls(*child, hidden)) return false;
  }
  return true;
}

// Feeds one text to one decoder after another.
class Feeder {
 public:
  Feeder(std::string text, SchemaPtr schema, json::Options options)
      : text_(std::move(text)),
        schema_(std::move(schema)),
        options_(std::move(options)),
        fenced_(Fenced(text_)) {}

  Reading Read(const Way& way) {
    Ok(PinSimdTarget(way.target));
    options_.batch_rows = way.batch_rows;
    decoder_ = Ok(
        json::MakeDecoder(schema_, options_, {.effort = way.effort, .force_tape = way.force_tape}));
    reading_ = {};
    batches_.clear();

    arrow::Status status;
    std::string_view rest = text_;
    for (size_t size = way.first_piece; status.ok() && !rest.empty(); size = way.later_pieces) {
      const std::string_view piece = rest.substr(0, size);
      rest.remove_prefix(piece.size());
      status = Feed(piece);
    }
    if (status.ok()) status = decoder_->Finish();
    Flush();
    if (FindDataError(status) == nullptr) Ok(status);
    if (!status.ok()) reading_.error = *FindDataError(status);
    reading_.rows = batches_.size() == 1 ? batches_[0] : Ok(ConcatenateRecordBatches(batches_));
    reading_.statistics = decoder_->statistics();
    reading_.place = decoder_->place();
    return std::move(reading_);
  }

 private:
  arrow::Status Feed(std::string_view piece) {
    while (!piece.empty()) {
      char* const copy = fenced_->mutable_data_as<char>() + fenced_->size() - piece.size();
      piece.copy(copy, piece.size());
      const arrow::Result<int64_t> used = decoder_->Feed({copy, piece.size()});
      std::memset(copy, '"', piece.size());
      ARROW_RETURN_NOT_OK(used);
      piece.remove_prefix(*used);
      if (decoder_->full()) {
        Flush();
        EXPECT_LE(batches_.back()->num_rows(), options_.batch_rows);
      } else if (!piece.empty()) {
        return arrow::Status::Invalid("Feed left bytes, but the batch is not full");
      }
    }
    return arrow::Status::OK();
  }

  void Flush() {
    json::Batch batch = Ok(decoder_->Flush());
    Ok(batch.rows->ValidateFull());
    for (const auto& column : batch.rows->column_data()) {
      if (!HasZerosUnderNulls(*column, {})) Ok(arrow::Status::Invalid("bytes under a null"));
    }
    if (batches_.empty() || batch.rows->num_rows() > 0) batches_.push_back(std::move(batch.rows));
    for (json::Reject& reject : batch.rejects) reading_.rejects.push_back(std::move(reject));
    reading_.end_offset = batch.end_offset;
  }

  const std::string text_;
  const SchemaPtr schema_;
  json::Options options_;
  const std::shared_ptr<arrow::Buffer> fenced_;
  std::unique_ptr<json::Decoder> decoder_;
  arrow::RecordBatchVector batches_;
  Reading reading_;
};

std::string Describe(const Reading& reading) {
  const json::Statistics& counts = reading.statistics;
  std::ostringstream text;
  const auto describe = [&](const DataError& error) {
    text << error.ToString() << "\n  at byte " << error.place.offset << '\n';
  };
  for (const json::Reject& reject : reading.rejects) {
    text << (reject.row_kept ? "kept " : "rejected ") << Printable(reject.bytes) << '\n';
    describe(reject.error);
  }
  if (reading.error.has_value()) describe(*reading.error);
  text << counts.rows << " rows, " << counts.rejected_rows << " rejected, " << counts.nulled_values
       << " nulled, " << counts.duplicate_keys << " duplicates, " << counts.replaced_characters
       << " replaced, " << counts.quoted_numbers << " quoted; records end at byte "
       << reading.end_offset << ", reading at " << reading.place.ToString();
  return text.str();
}

testing::AssertionResult SameReading(const Reading& actual, const Reading& expected) {
  const auto same_reject = [](const json::Reject& a, const json::Reject& b) {
    return a.error == b.error && a.bytes == b.bytes && a.row_kept == b.row_kept;
  };
  json::Statistics statistics = actual.statistics;
  statistics.handovers = expected.statistics.handovers;
  if (actual.error == expected.error && statistics == expected.statistics &&
      actual.end_offset == expected.end_offset && actual.place == expected.place &&
      std::ranges::equal(actual.rejects, expected.rejects, same_reject)) {
    return SameValues(*actual.rows, *expected.rows);
  }
  return testing::AssertionFailure() << "got\n"
                                     << Describe(actual) << "\nexpected\n"
                                     << Describe(expected);
}

// Takes the lead back out of the places.
void DropLead(Reading& reading, int64_t start_offset) {
  const auto drop = [](Place& place) {
    place.line -= 1;
    place.offset -= kLeadBytes;
  };
  for (json::Reject& reject : reading.rejects) drop(reject.error.place);
  if (reading.error.has_value()) drop(reading.error->place);
  drop(reading.place);
  reading.end_offset = std::max(reading.end_offset - kLeadBytes, start_offset);
}

Reading ReadInWays(std::string_view text, const SchemaPtr& schema, const json::Options& options,
                   const std::vector<Way>& ways) {
  SCOPED_TRACE("text " + Printable(text.substr(0, 2000)));
  const Way plainest{.target = "scalar", .force_tape = true, .batch_rows = INT64_MAX};
  Feeder alone(std::string(text), schema, options);
  Reading result = alone.Read(plainest);

  // What follows a text can change what is wrong with it, so this has a reference of its own.
  const std::string trailed = std::string(text) + '\n' + std::string(simd::kPaddingAfter, ' ');
  const Reading trailed_result = Feeder(trailed, schema, options).Read(plainest);
  Feeder surrounded(std::string(kLeadBytes - 1, ' ') + '\n' + trailed, schema, options);

  for (Way way : ways) {
    const std::string name = way.ToString();
    if (way.in_middle && way.first_piece != SIZE_MAX) {
      way.first_piece += kLeadBytes + simd::kPaddingAfter;
    }
    Reading reading = (way.in_middle ? surrounded : alone).Read(way);
    if (way.in_middle) DropLead(reading, options.start_offset);
    if (const auto same = SameReading(reading, way.in_middle ? trailed_result : result); !same) {
      ADD_FAILURE() << name << ": " << same.message();
      break;
    }
    int64_t& handovers = result.statistics.handovers;
    handovers = std::max(handovers, reading.statistics.handovers);
  }
  return result;
}

std::vector<Way> SomeWays(const Targets& targets, std::string_view text, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Way> ways(targets.size());
  for (size_t target = 0; target < targets.size(); ++target) {
    ways[target] = {.target = targets[target], .in_middle = random() % 4 == 0};
  }
  for (const size_t longest : {size_t{8}, size_t{400}, text.size() + 1}) {
    ways.push_back({targets[random()], random() % 4 == 0, kBatchSizes[random() % 3],
                    1 + random() % longest, 1 + random() % longest, random() % 4 == 0});
  }
  return ways;
}

std::unique_ptr<json::Summary> SummaryOf(const std::vector<std::string_view>& pieces,
                                         const json::Options& options) {
  auto summary = Ok(json::Summary::Make(options));
  for (const std::string_view piece : pieces) Ok(summary->Feed(piece));
  return summary;
}

}  // namespace

Reading ReadEveryWay(std::string_view text, const SchemaPtr& schema, const json::Options& options) {
  const Targets targets;
  std::vector<Way> ways;
  for (size_t target = 0; target < targets.size(); ++target) {
    for (const bool force_tape : {false, true}) {
      for (const int64_t batch_rows : kBatchSizes) {
        ways.push_back({targets[target], force_tape, batch_rows});
        ways.push_back({targets[target], force_tape, batch_rows, SIZE_MAX, SIZE_MAX, true});
      }
      ways.push_back({targets[target], force_tape, kBatchSizes[target % 3], 1, 1});
    }
  }
  // A byte at a time has shown the tape every cut. Here it takes the targets in turns.
  for (const size_t cut : CutsOf(text)) {
    for (size_t target = 0; target < targets.size(); ++target) {
      const bool is_turn = target == cut % targets.size();
      ways.push_back({targets[target], false, kBatchSizes[is_turn ? cut % 3 : 2], cut});
    }
    ways.push_back({targets[cut], true, kBatchSizes.back(), cut});
    ways.push_back({targets[cut + 1], false, kBatchSizes.back(), cut, SIZE_MAX, true});
  }
  return ReadInWays(text, schema, options, ways);
}

Reading ReadSomeWays(std::string_view text, const SchemaPtr& schema, const json::Options& options,
                     uint64_t seed) {
  const Targets targets;
  return ReadInWays(text, schema, options, SomeWays(targets, text, seed));
}

bool ExpectEffortsAgree(std::string_view text, const SchemaPtr& schema, json::Options options,
                        uint64_t seed) {
  const Targets targets;
  std::vector<Way> ways = SomeWays(targets, text, seed);
  options.unknown_keys = json::UnknownKeys::kError;
  const SchemaPtr projection = std::exchange(options.projection, nullptr);
  Feeder whole(std::string(text), schema, options);
  const Reading decoded = whole.Read({.target = "scalar", .force_tape = true});
  for (Way way : ways) {
    way.effort = json::Effort::kCheck;
    Reading checked = whole.Read(way);
    EXPECT_EQ(std::exchange(checked.rows, decoded.rows)->num_rows(), 0);
    EXPECT_TRUE(SameReading(checked, decoded)) << way.ToString() << ": " << Printable(text);
  }

  const json::Statistics& counts = decoded.statistics;
  if (decoded.error || !decoded.rejects.empty() ||
      counts.duplicate_keys + counts.replaced_characters > 0) {
    return false;
  }
  options.projection = projection;
  for (Way& way : ways) way.effort = json::Effort::kSkim;
  ReadInWays(text, schema, options, ways);
  return true;
}

json::Inference InferEveryWay(std::string_view text, const json::Options& options) {
  SCOPED_TRACE("text " + Printable(text.substr(0, 2000)));
  const Targets targets;
  const json::Inference whole = Ok(json::InferSchema(text, options));
  const auto expect_whole = [&](json::Summary& summary, const std::string& way) {
    Ok(summary.Finish());
    const json::Inference inference = Ok(summary.Infer());
    EXPECT_TRUE(Same(inference, whole)) << way;
    EXPECT_EQ(inference.stable, whole.stable) << way;
  };

  std::vector<std::string_view> bytes;
  for (const char& byte : text) bytes.emplace_back(&byte, 1);
  for (size_t target = 0; target < targets.size(); ++target) {
    Ok(PinSimdTarget(targets[target]));
    expect_whole(*SummaryOf({text}, options), targets[target]);
    expect_whole(*SummaryOf(bytes, options), targets[target] + ", a byte at a time");
  }
  for (const size_t cut : CutsOf(text)) {
    Ok(PinSimdTarget(targets[cut]));
    expect_whole(*SummaryOf({text.substr(0, cut), text.substr(cut)}, options),
                 "cut at " + std::to_string(cut));
  }

  size_t last_split = 0;
  for (const size_t cut : CutsOf(text)) {
    const size_t split = text.find('\n', cut) + 1;
    if (split == 0 || std::exchange(last_split, split) == split) continue;
    const auto first = SummaryOf({text.substr(0, split)}, options);
    if (!first->between_records()) continue;
    json::Options later = options;
    later.start_offset = split;
    later.framing = first->framing();
    const auto second = SummaryOf({text.substr(split)}, later);
    Ok(second->Finish());
    Ok(first->Finish());
    Ok(first->Merge(*second));
    expect_whole(*first, "merged at " + std::to_string(split));
  }
  return whole;
}

testing::AssertionResult Same(const json::Inference& actual, const json::Inference& expected) {
  if (actual.schema->Equals(expected.schema) && actual.row_shape == expected.row_shape &&
      actual.warnings == expected.warnings) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "got\n"
                                     << actual.schema->ToString() << '\n'
                                     << testing::PrintToString(WarningsOf(actual)) << "\nexpected\n"
                                     << expected.schema->ToString() << '\n'
                                     << testing::PrintToString(WarningsOf(expected));
}

testing::AssertionResult SameValues(const arrow::RecordBatch& actual,
                                    const arrow::RecordBatch& expected) {
  if (actual.schema()->Equals(expected.schema()) &&
      actual.schema()->ToString().find("dictionary<") != std::string::npos) {
    return Same(*Ok(json::ToJson(*Ok(actual.ToStructArray()))),
                *Ok(json::ToJson(*Ok(expected.ToStructArray()))));
  }
  return Same(actual, expected);
}

}  // namespace broadhead::test
