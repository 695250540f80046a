#include "expr/operators/comparison/like_pattern.h"

#include "base/utf8.h"

namespace broadhead::expr {
namespace {

constexpr char kAnyCharacter = '\xFF';
constexpr size_t kNoMatch = std::string_view::npos;

size_t NextCharacter(std::string_view text, size_t at) {
  ++at;
  while (at < text.size() && IsContinuationByte(text[at])) ++at;
  return at;
}

/// Where `piece` ends if it starts `at`.
size_t MatchAt(std::string_view piece, std::string_view text, size_t at) {
  for (const char byte : piece) {
    if (at == text.size() || (byte != kAnyCharacter && byte != text[at])) return kNoMatch;
    at = byte == kAnyCharacter ? NextCharacter(text, at) : at + 1;
  }
  return at;
}

/// Where the first match of `piece` from `at` on ends.
size_t Find(std::string_view piece, std::string_view text, size_t at) {
  const std::string_view lead = piece.substr(0, piece.find(kAnyCharacter));
  for (; (at = text.find(lead, at)) != kNoMatch; at = NextCharacter(text, at)) {
    const size_t end = MatchAt(piece.substr(lead.size()), text, at + lead.size());
    if (end != kNoMatch) return end;
  }
  return kNoMatch;
}

bool EndsWith(std::string_view text, std::string_view piece) {
  for (; !piece.empty(); piece.remove_suffix(1), text.remove_suffix(1)) {
    if (piece.back() == kAnyCharacter) {
      while (!text.empty() && IsContinuationByte(text.back())) text.remove_suffix(1);
    }
    if (text.empty() || (piece.back() != kAnyCharacter && piece.back() != text.back()))
      return false;
  }
  return true;
}

}  // namespace

arrow::Result<LikePattern> LikePattern::Parse(std::string_view pattern, std::string_view escape) {
  LikePattern parsed;
  parsed.pieces_.emplace_back();
  for (; !pattern.empty(); pattern.remove_prefix(1)) {
    if (!escape.empty() && pattern.starts_with(escape)) {
      pattern.remove_prefix(escape.size());
      if (pattern.empty())
        return arrow::Status::Invalid("the pattern ends in its escape character");
      parsed.pieces_.back() += pattern.front();
    } else if (pattern.front() == '%') {
      parsed.pieces_.emplace_back();
    } else {
      parsed.pieces_.back() += pattern.front() == '_' ? kAnyCharacter : pattern.front();
    }
  }
  return parsed;
}

// The earliest match of a piece leaves the most for the next, so there is no need to go back.
bool LikePattern::Matches(std::string_view text) const {
  size_t at = MatchAt(pieces_.front(), text, 0);
  if (pieces_.size() == 1) return at == text.size();
  for (size_t i = 1; i + 1 < pieces_.size() && at != kNoMatch; ++i) at = Find(pieces_[i], text, at);
  return at != kNoMatch && EndsWith(text.substr(at), pieces_.back());
}

}  // namespace broadhead::expr
