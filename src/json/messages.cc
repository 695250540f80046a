// Feeds a decoder from an array of messages.

#include <arrow/array/array_binary.h>
#include <arrow/extension_type.h>

#include "broadhead/json/decoder.h"

namespace broadhead::json {
namespace {

template <typename Messages>
arrow::Result<int64_t> FeedEach(Decoder& decoder, const arrow::Array& array) {
  const auto& messages = static_cast<const Messages&>(array);
  int64_t used = 0;
  for (; used < messages.length() && !decoder.full(); ++used) {
    ARROW_RETURN_NOT_OK(decoder.FeedMessage(messages.IsValid(used) ? messages.GetView(used) : ""));
  }
  return used;
}

}  // namespace

arrow::Result<int64_t> Decoder::FeedMessages(const arrow::Array& messages) {
  switch (messages.type_id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return FeedEach<arrow::BinaryArray>(*this, messages);
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY:
      return FeedEach<arrow::LargeBinaryArray>(*this, messages);
    case arrow::Type::STRING_VIEW:
    case arrow::Type::BINARY_VIEW:
      return FeedEach<arrow::BinaryViewArray>(*this, messages);
    case arrow::Type::EXTENSION:
      return FeedMessages(*static_cast<const arrow::ExtensionArray&>(messages).storage());
    default:
      return AsUsageError(arrow::Status::TypeError(
          "messages must be strings or binary values, not ", *messages.type()));
  }
}

}  // namespace broadhead::json
