#include "json/stream/framing/framer.h"

#include <algorithm>
#include <utility>

namespace broadhead::json {

bool SkipNulls(std::string_view text, bool is_last, size_t& offset) {
  constexpr std::string_view kNull = "null";
  for (;; offset += kNull.size()) {
    offset = std::min(text.find_first_not_of(", \t\r\n", offset), text.size());
    const std::string_view word = text.substr(offset, kNull.size());
    if (word != kNull) return is_last || !kNull.starts_with(word);
  }
}

Framer::Framer(const Options& options) : options_(&options), is_guessing_(GuessesFraming(options)) {
  const bool has_container = options.framing == Framing::kArray ||
                             options.framing == Framing::kKeyed || !options.records_path.empty();
  state_ = has_container  ? State::kBeforeContainer
           : is_guessing_ ? State::kUndecided
                          : State::kRecords;
}

Framer::Step Framer::Look(std::string_view text, bool is_last) {
  const char c = text[0];
  switch (state_) {
    case State::kUndecided:
      return Decide(text, is_last);
    case State::kRecords:
      return Step::kRecord;
    case State::kBeforeContainer:
      found_records_ = missed_records_ = false;
      return Enter(c);
    case State::kFirstRecord:
      return c == ']' ? Leave() : Step::kRecord;
    case State::kNextRecord:
      return c == ']' ? Step::kUnexpected : Step::kRecord;
    case State::kAfterRecord:
      return c == ']' ? Leave() : Pass(c, ',', State::kNextRecord);
    case State::kFirstKey:
      if (c == '}') return LeaveObject();
      [[fallthrough]];
    case State::kNextKey:
      return c == '"' ? Step::kKey : Step::kUnexpected;
    case State::kColon:
      return Pass(c, ':', key_on_path_ ? State::kValueOnPath : State::kOtherValue);
    case State::kOtherValue:
      return in_keyed_object_ ? Step::kMember : Step::kValue;
    case State::kAfterMember:
      return c == '}' ? LeaveObject() : Pass(c, ',', State::kNextKey);
    case State::kFirstOnPath:
      if (c == ']') return LeaveArrayOnPath();
      [[fallthrough]];
    case State::kNextOnPath:
    case State::kValueOnPath:
      if (c != 'n') return Enter(c);
      // Many services write null for an empty page.
      found_records_ = found_records_ || at_end_of_path();
      return Step::kValue;
    case State::kAfterOnPath:
      return c == ']' ? LeaveArrayOnPath() : Pass(c, ',', State::kNextOnPath);
  }
  return Step::kUnexpected;
}

Framer::Step Framer::Decide(std::string_view text, bool is_last) {
  if (text[0] == '{') return Step::kObject;
  const auto decide = [&](bool holds_records) {
    state_ = holds_records ? State::kBeforeContainer : State::kRecords;
    return Look(text, is_last);
  };
  // Empty arrays, such as a first page with no rows, tell nothing.
  for (; !looked_past_null_; ++looked_to_) {
    looked_to_ = std::min(text.find_first_not_of(kWhitespace, looked_to_), text.size());
    if (looked_to_ == text.size()) return is_last ? decide(!looked_into_array_) : Step::kNeedsMore;
    const char c = text[looked_to_];
    looked_past_null_ = looked_into_array_ && c == 'n';
    if (looked_past_null_) break;
    if (c != (looked_into_array_ ? ']' : '[')) return decide(looked_into_array_ && c == '{');
    looked_into_array_ = !looked_into_array_;
  }
  if (!SkipNulls(text, is_last, looked_to_)) return Step::kNeedsMore;
  return decide(text.substr(looked_to_).starts_with('{'));
}

Framer::Step Framer::Pass(char found, char wanted, State then) {
  if (found != wanted) return Step::kUnexpected;
  state_ = then;
  return Step::kPunctuation;
}

// `c` opens a value on the path.
Framer::Step Framer::Enter(char c) {
  if (c == '[' && (!at_end_of_path() || options_->framing == Framing::kKeyed)) {
    if (std::cmp_greater_equal(array_levels_.size(), options_->max_depth)) return Step::kUnexpected;
    array_levels_.push_back(level_);
    return Pass(c, '[', State::kFirstOnPath);
  }
  if (!at_end_of_path()) {
    if (c == '{') ++level_;
    has_path_ = false;
    return Pass(c, '{', State::kFirstKey);
  }
  found_records_ = true;
  const bool takes_object = level_ > 0 || framing() == Framing::kKeyed;
  if (c != '{' || !takes_object) return Pass(c, '[', State::kFirstRecord);
  if (options_->framing == Framing::kRecords) object_use_ = ObjectUse::kRecord;
  return object_use_ == ObjectUse::kUndecided ? Step::kObject : EnterObjectOfRecords();
}

ObjectPlace Framer::object_place() const {
  if (state_ == State::kUndecided) return ObjectPlace::kOpening;
  if (options_->framing == Framing::kKeyed) return ObjectPlace::kKnownAsKeyed;
  return array_levels_.empty() ? ObjectPlace::kEndOfPath : ObjectPlace::kEndOfPathThroughArray;
}

Framer::Step Framer::UseObject(ObjectUse use) {
  if (state_ == State::kUndecided && use <= ObjectUse::kRecord) {
    state_ = State::kRecords;
    return Step::kRecord;
  }
  object_use_ = use;
  return EnterObjectOfRecords();
}

Framer::Step Framer::EnterObjectOfRecords() {
  // With no array on the way, the path more likely stops short of the records.
  if (object_use_ == ObjectUse::kRecord) {
    const bool is_meant = !array_levels_.empty() || options_->framing == Framing::kRecords;
    return is_meant ? Step::kLoneRecord : Step::kUnexpected;
  }
  in_keyed_object_ = true;
  state_ = State::kFirstKey;
  return Step::kPunctuation;
}

// Goes on behind a value of an envelope.
Framer::Step Framer::Leave() {
  const bool in_array = !array_levels_.empty() && array_levels_.back() == level_;
  state_ = in_array      ? State::kAfterOnPath
           : level_ == 0 ? State::kBeforeContainer
                         : State::kAfterMember;
  return Step::kPunctuation;
}

Framer::Step Framer::LeaveObject() {
  if (std::exchange(in_keyed_object_, false)) return Leave();
  missed_records_ = missed_records_ || !has_path_;
  const bool is_outermost = level_ == 1 && array_levels_.empty();
  if (is_outermost && missed_records_ && !found_records_) return Step::kNoRecords;
  // The path led here from the object around this one.
  has_path_ = true;
  --level_;
  return Leave();
}

Framer::Step Framer::LeaveArrayOnPath() {
  const bool is_outermost = level_ == 0 && array_levels_.size() == 1;
  if (is_outermost && missed_records_ && !found_records_) return Step::kNoRecords;
  found_records_ = found_records_ || at_end_of_path();
  array_levels_.pop_back();
  return Leave();
}

void Framer::AssumeRecords() {
  if (state_ == State::kUndecided) state_ = State::kRecords;
  is_guessing_ = false;
}

void Framer::StartAtItem() {
  state_ = State::kNextRecord;
  level_ = options_->records_path.size();
  has_path_ = found_records_ = true;
}

void Framer::PassRecord() {
  is_guessing_ = false;
  if (state_ == State::kRecords) return;
  if (in_array_of_records()) {
    state_ = State::kAfterRecord;
  } else if (in_keyed_object_) {
    state_ = State::kAfterMember;
  } else {
    Leave();
  }
}

void Framer::PassJunk() {
  if (is_guessing_ && state_ == State::kRecords) *this = Framer(*options_);
}

void Framer::PassKey(std::string_view key) {
  key_on_path_ = !in_keyed_object_ && key == options_->records_path[level_ - 1];
  has_path_ = has_path_ || key_on_path_;
  state_ = State::kColon;
}

Expect Framer::expected() const {
  switch (state_) {
    case State::kNextRecord:
      return Expect::kNextItem;
    case State::kAfterRecord:
    case State::kAfterOnPath:
      return Expect::kAfterItem;
    case State::kFirstKey:
      return Expect::kFirstKey;
    case State::kNextKey:
      return Expect::kNextKey;
    case State::kColon:
      return Expect::kColon;
    case State::kAfterMember:
      return Expect::kAfterMember;
    default:
      return at_end_of_path() && framing() != Framing::kKeyed ? Expect::kArrayOfRecords
                                                              : Expect::kEnvelope;
  }
}

Framing Framer::framing() const {
  if (state_ == State::kUndecided) return Framing::kAuto;
  if (options_->framing == Framing::kKeyed || object_use_ > ObjectUse::kRecord)
    return Framing::kKeyed;
  return state_ == State::kRecords ? Framing::kRecords : Framing::kArray;
}

}  // namespace broadhead::json
