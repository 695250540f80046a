// Holds a list function to a plain reference, in every form that its arguments can take.

#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/datum.h>
#include <arrow/result.h>

#include "list/model.h"
#include "support/layouts.h"

namespace broadhead::test {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using TypePtr = std::shared_ptr<arrow::DataType>;
using Datums = std::vector<arrow::Datum>;

/// Any function of broadhead/list.h or map.h converts to this. It takes every argument, defaults
/// included.
class Function {
 public:
  using Result = arrow::Result<arrow::Datum>;
  using In = const arrow::Datum&;
  using Pool = arrow::MemoryPool*;

  Function(Result (*function)(In, Pool));
  Function(Result (*function)(In, In, Pool));
  Function(Result (*function)(In, In, In, Pool));
  Function(Result (*function)(In, In, In, In, Pool));
  Function(Result (*function)(const Datums&, Pool)) : call_(function) {}

  Result operator()(const Datums& arguments, Pool pool = arrow::default_memory_pool()) const {
    return call_(arguments, pool);
  }

 private:
  std::function<Result(const Datums&, Pool)> call_;
};

/// The result for one row, given the value of each argument in it.
using Reference = std::function<Value(const Values& row)>;

/// A reference throws this, with words of the message, for a row that must fail the call.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct AgreementOptions {
  /// See Value::IsSameAs.
  double tolerance = 0;
  /// Whether to try the arguments, and the elements of lists, as dictionaries.
  bool dictionaries = true;
};

/// Calls `function` on `arguments`, among which lists are plain lists, and again with
///
/// - the lists as large lists, as list views in any order, and as fixed-size lists;
/// - their elements, or the lists themselves, in dictionaries that have null entries;
/// - each of those in every layout, and on every target, of ForEachLayoutAndTarget;
/// - chunks that end at different rows, each argument as a scalar, all as scalars, and no rows;
/// - a pool that runs out.
///
/// Each result must be valid and agree with `reference`, and its type must not depend on the rows.
void ExpectAgreement(const Function& function, const Reference& reference, const Arrays& arguments,
                     const AgreementOptions& options = {});

/// Only the one call, for going through many types.
void ExpectAgreementAsGiven(const Function& function, const Reference& reference,
                            const Arrays& arguments);

/// Holds `function` to one result, of exactly this type, in every layout and on every target.
void ExpectResult(const Function& function, const Arrays& arguments, const TypePtr& type,
                  std::string_view json);

/// A type for each way in which elements are copied: none, bits, values, bytes and children.
std::vector<TypePtr> ElementTypes();

}  // namespace broadhead::test
