// Decodes messages into batches, as a Kafka consumer would, and keeps the bad ones.
//
//   streaming_consumer orders.arrows rejects.txt < messages
//
// Each line of standard input stands for a message.

#include <fstream>
#include <iostream>
#include <string>

#include <arrow/io/file.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include <broadhead/json/decoder.h>
#include <broadhead/schema_text.h>

namespace {

arrow::Status Consume(const std::string& output_path, const std::string& rejects_path) {
  ARROW_ASSIGN_OR_RAISE(const auto schema,
                        broadhead::ParseSchema("id: int64 not null, tags: list<string>"));
  broadhead::json::Options options;
  options.on_bad_row = broadhead::json::OnBadRow::kSkip;
  options.batch_rows = 1000;
  ARROW_ASSIGN_OR_RAISE(const auto decoder, broadhead::json::Decoder::Make(schema, options));

  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::FileOutputStream::Open(output_path));
  ARROW_ASSIGN_OR_RAISE(const auto output, arrow::ipc::MakeStreamWriter(file, schema));
  std::ofstream rejects(rejects_path);

  // Once this returns, every message so far is accounted for, and its offset could be committed.
  const auto flush = [&]() -> arrow::Status {
    ARROW_ASSIGN_OR_RAISE(const broadhead::json::Batch batch, decoder->Flush());
    for (const broadhead::json::Reject& reject : batch.rejects) {
      rejects << reject.message_index << '\t' << reject.error.reason << '\t' << reject.bytes
              << '\n';
    }
    if (!rejects.flush()) return arrow::Status::IOError("cannot write ", rejects_path);
    return batch.rows->num_rows() > 0 ? output->WriteRecordBatch(*batch.rows) : arrow::Status::OK();
  };

  for (std::string message; std::getline(std::cin, message);) {
    ARROW_RETURN_NOT_OK(decoder->FeedMessage(message));
    if (decoder->full()) ARROW_RETURN_NOT_OK(flush());
  }
  ARROW_RETURN_NOT_OK(flush());
  ARROW_RETURN_NOT_OK(output->Close());

  const broadhead::json::Statistics& totals = decoder->statistics();
  std::cout << totals.rows << " rows, " << totals.rejected_rows << " rejected\n";
  return file->Close();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: streaming_consumer OUTPUT.arrows REJECTS < MESSAGES\n";
    return 2;
  }
  const arrow::Status status = Consume(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
