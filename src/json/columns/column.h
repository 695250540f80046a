// The buffers of one field while a batch is being decoded. Both decoding paths fill the same ones.

#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "array/pool_array.h"
#include "broadhead/json/options.h"
#include "json/columns/zero_buffers.h"
#include "json/tape/record.h"

namespace broadhead::json {

/// Whether a value can go into a column without loss, and if not, why.
enum class Fit : uint8_t {
  kFits,
  kWrongKind,
  kMalformed,
  kOutOfRange,
  kFraction,
  kTooPrecise,
  kNoSuchTime,
  kCompactDate,
  kUnclearLocalTime,
  kWrongLength,
};

/// The lowest bit is Arrow's validity.
enum class Slot : uint8_t { kUnset = 0, kValue = 1, kNull = 2 };

/// What decoding counts as it goes. A record that is undone takes its share back.
struct ValueCounts {
  int64_t ignored_keys = 0;
  int64_t converted_offsets = 0;
};

/// What a column is made from.
struct ColumnSpec {
  /// What the column must give in the end.
  std::shared_ptr<arrow::Field> field;
  /// The plain layout that it builds, from which ToLayout makes the field's type.
  std::shared_ptr<arrow::DataType> type;
  const Options& options;
  /// Whether its type was inferred, and so must not round a number that inference would not.
  bool is_inferred;
  ValueCounts& counts;
  arrow::MemoryPool* pool;
};

/// The slots of a finished column, one byte each, if any of them holds no value; otherwise null.
using Holes = const uint8_t*;

/// Builds one field's array.
///
/// Values are written by slot number, in rising order, and a slot that is passed over is null. So a
/// missing key or a null struct costs nothing while decoding, and undoing a record is clearing its
/// slots. Finish fills in the holes, in bulk.
class Column {
 public:
  /// The classes that the decoding paths know by name. Any other is kOtherScalar.
  enum class Kind : uint8_t {
    /// No column has the first two kinds. They mark a field that is not decoded, and a string that
    /// is checked but not kept.
    kSkip,
    kUnkeptString,
    kString,
    kInteger,
    kDouble,
    kFloat,
    kBool,
    kTimestamp,
    kStruct,
    kList,
    kMap,
    kOtherScalar,
    kJson,
  };

  Column(Kind kind, const ColumnSpec& spec);
  virtual ~Column() = default;

  Kind kind() const { return kind_; }
  const arrow::Field& field() const { return *field_; }
  bool nullable() const { return nullable_; }
  /// Whether Set takes arrays and objects, as their text.
  bool takes_any_value() const { return kind_ == Kind::kString || kind_ == Kind::kJson; }

  int64_t capacity() const { return capacity_; }
  arrow::Status Reserve(int64_t slots) {
    return slots <= capacity() ? arrow::Status::OK() : Grow(slots);
  }

  Slot state(int64_t slot) const { return slots_[slot]; }
  void Mark(int64_t slot, Slot state) { slots_[slot] = state; }

  /// The type's one conversion. It writes a value that is not null; if that fits, Mark the slot.
  virtual arrow::Result<Fit> Set(int64_t /*slot*/, const Value& /*value*/) {
    return Fit::kWrongKind;
  }

  /// The bytes that Set has just written to `slot`.
  virtual std::string_view Written(int64_t /*slot*/) const { return {}; }

  /// Unsets the slots from `begin` to `end`, after which none may be set.
  void Erase(int64_t begin, int64_t end);

  /// Gives away the first `length` slots, and starts again with none set.
  arrow::Result<std::shared_ptr<arrow::ArrayData>> Finish(int64_t length);
  /// The same for a column within another, with which it shares `zeros`.
  arrow::Result<std::shared_ptr<arrow::ArrayData>> Finish(int64_t length, ZeroBuffers& zeros);

  /// Makes room for `factor` times what the first `length` slots hold.
  virtual arrow::Status ReserveScaled(int64_t length, double factor) {
    return Reserve(Scaled(length, factor));
  }

  /// The memory that a slot takes whether or not it is set.
  virtual int64_t SlotBytes() const = 0;

 protected:
  static int64_t Scaled(int64_t count, double factor) {
    return static_cast<int64_t>(static_cast<double>(count) * factor);
  }

  const arrow::DataType& type() const { return *type_; }
  arrow::MemoryPool* pool() const { return pool_; }
  bool conversions() const { return conversions_; }

  /// `end` if there is none.
  int64_t FirstValue(int64_t begin, int64_t end) const;

  /// Packs the lowest bit of each byte into `bitmap`, and returns how many are set.
  arrow::Result<int64_t> Pack(const uint8_t* flags, int64_t count,
                              std::shared_ptr<arrow::Buffer>* bitmap) const;

 private:
  virtual arrow::Status ReserveValues(int64_t slots) = 0;
  virtual void EraseValues(int64_t /*begin*/, int64_t /*end*/) {}
  /// Adds the buffers after the validity, and the children.
  virtual arrow::Status FinishValues(Holes holes, ZeroBuffers& zeros, arrow::ArrayData& data) = 0;
  /// The same where no slot has a value. A column that shares zeros keeps its own buffers.
  virtual arrow::Status FinishUnset(Holes holes, ZeroBuffers& zeros, arrow::ArrayData& data) {
    return FinishValues(holes, zeros, data);
  }

  arrow::Status Grow(int64_t slots);

  PoolArray<Slot> slots_;
  int64_t capacity_ = 0;
  Kind kind_;
  bool nullable_;
  bool conversions_;
  int64_t expected_length_ = 0;
  std::shared_ptr<arrow::Field> field_;
  std::shared_ptr<arrow::DataType> type_;
  arrow::MemoryPool* pool_;
};

}  // namespace broadhead::json
