// Follows the text around the records: top-level arrays, envelopes and objects keyed by data.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "broadhead/json/options.h"
#include "json/scan/syntax_error.h"

namespace broadhead::json {

/// Whether only the text can tell where its records are.
inline bool GuessesFraming(const Options& options) {
  return options.framing == Framing::kAuto && options.records_path.empty();
}

/// Where an object stands that may be keyed by data.
enum class ObjectPlace : uint8_t {
  /// At the start of a text whose framing is guessed.
  kOpening,
  kEndOfPath,
  kEndOfPathThroughArray,
  /// Anywhere under Framing::kKeyed.
  kKnownAsKeyed,
};

/// How such an object is read. The first that has members decides for the whole stream.
enum class ObjectUse : uint8_t {
  kUndecided,
  /// It is one record, if one can stand there.
  kRecord,
  /// A row for each member, with the fields of its value.
  kRowsOfFields,
  /// A row for each member, with its whole value in one column.
  kRowsOfValues,
};

class Framer {
 public:
  enum class Step : uint8_t {
    kRecord,
    /// A record that no other follows in the same array.
    kLoneRecord,
    /// The value of a member that is a row.
    kMember,
    /// One byte of punctuation, which the framer has now passed.
    kPunctuation,
    /// A key or a value of an envelope, to be validated and given to PassKey or PassValue.
    kKey,
    kValue,
    /// An object at object_place(), which waits for UseObject.
    kObject,
    /// The framing cannot be told yet.
    kNeedsMore,
    /// Not what expected() says.
    kUnexpected,
    /// An envelope closes that held no records_path.
    kNoRecords,
  };

  /// The options must outlive the framer.
  explicit Framer(const Options& options);

  /// What `text` starts with, which is not whitespace.
  Step Look(std::string_view text, bool is_last);

  ObjectPlace object_place() const;
  /// Answers Step::kObject, and gives the step in its place.
  Step UseObject(ObjectUse use);
  ObjectUse object_use() const { return object_use_; }

  /// Ends the guessing: each top-level value is a record.
  void AssumeRecords();

  /// As if a comma of the array of records had just been passed.
  void StartAtItem();
  bool at_item() const { return state_ == State::kNextRecord && array_levels_.empty(); }

  void PassRecord();
  /// Text that is not JSON tells nothing of the framing.
  void PassJunk();
  void PassKey(std::string_view key);
  void PassValue() { Leave(); }

  Expect expected() const;
  Framing framing() const;
  /// Outside of any array of records or envelope.
  bool at_top() const { return state_ <= State::kBeforeContainer; }
  bool in_array_of_records() const {
    return state_ == State::kFirstRecord || state_ == State::kNextRecord;
  }
  bool in_keyed_object() const { return in_keyed_object_; }

 private:
  enum class State : uint8_t {
    kUndecided,
    kRecords,
    kBeforeContainer,
    // In the array of records.
    kFirstRecord,
    kNextRecord,
    kAfterRecord,
    // In an object.
    kFirstKey,
    kNextKey,
    kColon,
    kOtherValue,
    kValueOnPath,
    kAfterMember,
    // In an array that the path passes through.
    kFirstOnPath,
    kNextOnPath,
    kAfterOnPath,
  };

  Step Decide(std::string_view text, bool is_last);
  Step Pass(char found, char wanted, State then);
  Step Enter(char c);
  Step EnterObjectOfRecords();
  Step Leave();
  Step LeaveObject();
  Step LeaveArrayOnPath();
  bool at_end_of_path() const { return level_ == options_->records_path.size(); }

  const Options* options_;
  State state_;
  ObjectUse object_use_ = ObjectUse::kUndecided;
  bool in_keyed_object_ = false;

  /// How many envelope objects are open, and that number at each open array on the path.
  size_t level_ = 0;
  std::vector<size_t> array_levels_;
  bool key_on_path_ = false;
  /// Whether the innermost envelope object has had the next key of the path.
  bool has_path_ = false;
  /// Whether the path has come to its end anywhere in this envelope, and whether it has broken off.
  bool found_records_ = false;
  bool missed_records_ = false;

  /// Whether no valid record has borne out the guess yet.
  bool is_guessing_;
  /// How far Decide has looked, whether that is inside an array, and whether past a null in it.
  size_t looked_to_ = 0;
  bool looked_into_array_ = false;
  bool looked_past_null_ = false;
};

/// Moves `offset` past whitespace, commas and nulls. Returns false if the text may yet go on so.
bool SkipNulls(std::string_view text, bool is_last, size_t& offset);

}  // namespace broadhead::json
