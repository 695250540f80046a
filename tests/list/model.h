// Arrow values as plain ones, for references that know nothing of layouts.

#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <arrow/type_fwd.h>

namespace broadhead::test {

class Value;
using Values = std::vector<Value>;

/// Booleans, integers, dates and times are integers, and floats are doubles. Lists, structs, maps
/// and the entries of maps are Values. Anything else is its bytes.
class Value {
 public:
  /// Null.
  Value() = default;
  Value(int64_t integer) : held_(integer) {}
  Value(int integer) : held_(int64_t{integer}) {}
  Value(double number) : held_(number) {}
  Value(std::string bytes) : held_(std::move(bytes)) {}
  Value(Values items) : held_(std::move(items)) {}

  bool is_null() const { return held_.index() == 0; }
  bool is_integer() const { return std::holds_alternative<int64_t>(held_); }
  bool is_float() const { return std::holds_alternative<double>(held_); }
  bool is_nested() const { return std::holds_alternative<Values>(held_); }

  int64_t integer() const { return std::get<int64_t>(held_); }
  /// Of an integer or a float.
  double number() const;
  const std::string& bytes() const { return std::get<std::string>(held_); }
  /// None, for null.
  const Values& items() const;
  int64_t size() const { return std::ssize(items()); }

  /// IS NOT DISTINCT FROM.
  bool Matches(const Value& other) const;

  /// As Matches, but 0.0 is not -0.0, and floats may differ by `tolerance` times their size.
  bool IsSameAs(const Value& other, double tolerance = 0) const;

  friend std::ostream& operator<<(std::ostream& out, const Value& value);

 private:
  template <typename SameFloats>
  bool Equals(const Value& other, const SameFloats& same_floats) const;

  std::variant<std::monostate, int64_t, double, std::string, Values> held_;
};

/// For EXPECT_PRED2.
inline bool AreSame(const Value& a, const Value& b) { return a.IsSameAs(b); }

/// Encodings, unions and extension types are looked through.
Value ValueOf(const arrow::Scalar& scalar);
Values ValuesOf(const arrow::Array& array);

}  // namespace broadhead::test
