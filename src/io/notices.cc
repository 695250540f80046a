#include "io/notices.h"

namespace broadhead::io {

std::string Counted(int64_t count, std::string_view noun) {
  std::string text = std::to_string(count);
  for (int64_t at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, ',');
  return text.append(" ").append(noun).append(count == 1 ? "" : "s");
}

void Losses::Add(const json::Reject& reject) {
  std::optional<DataError>& first = reject.row_kept ? first_nulled_ : first_skipped_;
  if (!first) first = reject.error;
}

std::vector<std::string> Losses::Describe() const {
  const auto example = [](const std::optional<DataError>& first) {
    return first ? "; the first is at " + first->ToString() : "";
  };
  std::vector<std::string> sentences;
  const auto describe = [&](std::string verb, int64_t count, std::string_view noun,
                            std::string_view rest) {
    if (count > 0) sentences.push_back(verb.append(" ").append(Counted(count, noun)).append(rest));
  };
  describe("skipped", totals_.rejected_rows, "bad row", example(first_skipped_));
  describe("read", totals_.nulled_values, "misfit value", " as null" + example(first_nulled_));
  describe("found", totals_.duplicate_keys, "duplicate key", "; the last value of each is kept");
  describe("replaced", totals_.replaced_characters, "invalid character", " with U+FFFD");
  describe("put", totals_.quoted_numbers, "NaN or infinite number",
           " in quotes, to keep JSON text valid");
  return sentences;
}

}  // namespace broadhead::io
