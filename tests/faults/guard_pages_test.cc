// Inputs, and the memory from the pool, against a page that cannot be touched, at either end.
// Unlike a sanitizer, this also checks the optimized build and its vector loads.

#include <string>
#include <string_view>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/extension/json.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <arrow/table.h>

#include "broadhead/json/infer.h"
#include "broadhead/json/tape.h"
#include "broadhead/json/writer.h"
#include "broadhead/schema_text.h"
#include "broadhead/write.h"
#include "faults/sample_text.h"
#include "faults/workloads.h"
#include "json/internal.h"
#include "support/buffers.h"
#include "support/check.h"
#include "support/random_arrays.h"
#include "support/targets.h"

namespace broadhead::test {
namespace {

constexpr Edge kEdges[] = {Edge::kStart, Edge::kEnd};

void ExpectResults(const Workload& workload, const Arrays& columns, arrow::MemoryPool* pool) {
  for (const Call& call : workload.calls) {
    ASSERT_TRUE(Same(*Ok(call.run(columns, pool)), *call.expected)) << call.text;
  }
}

class GuardPages : public testing::TestWithParam<WorkloadKind> {};

TEST_P(GuardPages, AroundArguments) {
  for (const Workload& workload : GetParam().make()) {
    AddToFigure("calls", std::ssize(workload.calls));
    ForEachLayoutAndTarget(workload.columns, [&](const Arrays& columns) {
      ExpectResults(workload, columns, arrow::default_memory_pool());
    });
  }
}

TEST_P(GuardPages, AroundThePool) {
  for (const Workload& workload : GetParam().make()) {
    for (const Edge edge : kEdges) {
      ForEachTarget([&] { ExpectResults(workload, workload.columns, FencedPool(edge).get()); });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, GuardPages, testing::ValuesIn(kWorkloadKinds));

TEST(GuardPagesAroundText, TheWriterOnOneValueOfEachLength) {
  for (int length = 0; length < 140; ++length) {
    for (const std::string ending : {"", "é", "\\n"}) {
      const std::string json = std::string("[\"").append(length, 'a').append(ending).append("\"]");
      const auto text = ArrayOf(arrow::utf8(), json);
      const auto quoted = Ok(json::ToJson(*text));
      const Arrays values = {text, Ok(text->View(arrow::binary())),
                             Ok(quoted->View(arrow::extension::json(arrow::large_utf8())))};
      for (const auto& value : values) {
        const auto expected = Ok(json::ToJson(*value));
        for (const Edge edge : kEdges) {
          const auto fenced = value->data()->Copy();
          fenced->buffers[2] = Fenced(value->data()->buffers[2]->ToString(), 0, edge);
          const auto pool = FencedPool(edge);
          ForEachTarget([&] {
            EXPECT_TRUE(
                Same(*Ok(json::ToJson(*arrow::MakeArray(fenced), {}, pool.get())), *expected));
          });
        }
      }
    }
  }
}

TEST(GuardPagesAroundText, ParquetOfViews) {
  RandomArrays random(1);
  const Arrays columns = {random.Make(arrow::utf8_view(), 67),
                          random.Make(arrow::list(arrow::utf8_view()), 67)};
  const auto schema = arrow::schema(
      {arrow::field("top", columns[0]->type()), arrow::field("nested", columns[1]->type())});
  ForEachLayoutAndTarget(columns, [&](const Arrays& in) {
    WriteRowsOptions options;
    options.output.stream = Ok(arrow::io::BufferOutputStream::Create());
    options.output.format = OutputFormat::kParquet;
    options.threads = 1;
    const auto reader =
        Ok(arrow::RecordBatchReader::Make({arrow::RecordBatch::Make(schema, 67, in)}));
    EXPECT_EQ(Ok(WriteRows(*reader, options, FencedPool(Edge::kEnd).get())), 67);
  });
}

// A decoder makes many allocations, and each fenced one takes three calls to the system.
std::unique_ptr<arrow::MemoryPool> SometimesFencedPool(size_t turn, Edge edge) {
  if (turn % 32 == 0) return FencedPool(edge);
  return std::make_unique<arrow::ProxyMemoryPool>(arrow::default_memory_pool());
}

std::shared_ptr<arrow::RecordBatch> DecodeAll(const arrow::BufferVector& pieces, bool force_tape,
                                              arrow::MemoryPool* pool) {
  static const auto schema = Ok(ParseSchema(kSampleSchema));
  const auto decoder = Ok(json::MakeDecoder(schema, Skipping(), {.force_tape = force_tape}, pool));
  for (const auto& piece : pieces) {
    EXPECT_EQ(Ok(decoder->Feed(std::string_view(*piece))), piece->size());
  }
  Ok(decoder->Finish());
  return Ok(decoder->Flush()).rows;
}

std::shared_ptr<arrow::Schema> InferAll(const arrow::BufferVector& pieces,
                                        arrow::MemoryPool* pool) {
  const auto summary = Ok(json::Summary::Make(Skipping(), pool));
  for (const auto& piece : pieces) Ok(summary->Feed(std::string_view(*piece)));
  Ok(summary->Finish());
  return Ok(summary->Infer()).schema;
}

// Both paths of the decoder, and inference, on `text` in two fenced pieces.
void ExpectSameInPieces(std::string_view text, size_t cut) {
  SCOPED_TRACE(testing::Message() << "cut at " << cut);
  const arrow::BufferVector whole = {std::make_shared<arrow::Buffer>(text)};
  const auto rows = DecodeAll(whole, /*force_tape=*/false, arrow::default_memory_pool());
  const auto schema = InferAll(whole, arrow::default_memory_pool());
  for (const Edge edge : kEdges) {
    const arrow::BufferVector pieces = {Fenced(text.substr(0, cut), 0, edge),
                                        Fenced(text.substr(cut), 0, edge)};
    const auto pool = SometimesFencedPool(cut, edge);
    ForEachTarget([&] {
      for (const bool force_tape : {false, true}) {
        EXPECT_TRUE(Same(*DecodeAll(pieces, force_tape, pool.get()), *rows));
      }
      EXPECT_EQ(*InferAll(pieces, pool.get()), *schema);
    });
  }
}

// Only the middle of a long piece is read in place. Here that ends at each byte of the records.
TEST(GuardPagesAroundText, TheDecoderWhereverALongPieceEnds) {
  const std::string text = SampleText(40);
  const size_t last = text.size() - SampleText(39).size();
  for (size_t back = 0; back <= last; ++back) ExpectSameInPieces(text, text.size() - back);
}

// And here it starts as early as it can, with a record that is too long for the copied edge.
TEST(GuardPagesAroundText, TheDecoderWhereverTheFirstLongRecordStarts) {
  for (size_t blanks = 0; blanks < 80; ++blanks) {
    const std::string text = std::string(blanks, ' ') + R"({"n":1,"x":2.5,"s":"é)" +
                             std::string(10'000, 'a') + "\"}\n" + SampleText(2);
    ExpectSameInPieces(text, text.size());
  }
}

TEST(GuardPagesAroundText, MessagesAndTapesOfEachLength) {
  const std::string text = SampleText(1);
  const auto schema = Ok(ParseSchema(kSampleSchema));
  const auto outcome = [&](std::string_view message, arrow::MemoryPool* pool) {
    const auto decoder = Ok(json::Decoder::Make(schema, Skipping(), pool));
    Ok(decoder->FeedMessage(message));
    return Ok(json::ToJson(*Ok(Ok(decoder->Flush()).rows->ToStructArray())))->ToString() +
           json::Tape::Parse(message, {}, pool).status().message();
  };
  for (size_t length = 0; length <= text.size(); ++length) {
    const std::string expected = outcome(text.substr(0, length), arrow::default_memory_pool());
    for (const Edge edge : kEdges) {
      const auto fenced = Fenced(text.substr(0, length), 0, edge);
      ForEachTarget([&] {
        EXPECT_EQ(outcome(std::string_view(*fenced), SometimesFencedPool(length, edge).get()),
                  expected);
      });
    }
  }
}

}  // namespace
}  // namespace broadhead::test
