#include "expr/arrow_compute.h"

#include <arrow/array/array_dict.h>
#include <arrow/compute/cast.h>
#include <arrow/compute/exec.h>
#include <arrow/compute/initialize.h>

#include "broadhead/select.h"

namespace broadhead::expr {
namespace {

arrow::Result<arrow::Datum> Call(const std::string& function,
                                 const std::vector<arrow::Datum>& arguments,
                                 const arrow::compute::FunctionOptions* options,
                                 arrow::MemoryPool* pool) {
  static const arrow::Status initialized = arrow::compute::Initialize();
  ARROW_RETURN_NOT_OK(initialized);
  arrow::compute::ExecContext context(pool);
  return arrow::compute::CallFunction(function, arguments, options, &context);
}

}  // namespace

arrow::Result<arrow::Datum> CallArrow(const std::string& function,
                                      const std::vector<arrow::Datum>& arguments,
                                      arrow::MemoryPool* pool) {
  return Call(function, arguments, nullptr, pool);
}

arrow::Result<arrow::Datum> Cast(const arrow::Datum& values, const TypePtr& type,
                                 arrow::MemoryPool* pool) {
  if (values.type()->Equals(*type)) return values;
  auto options = arrow::compute::CastOptions::Safe(type);
  options.allow_float_truncate = type->id() == arrow::Type::DOUBLE;
  return Call("cast", {values}, &options, pool);
}

arrow::Result<arrow::Datum> Unencoded(arrow::Datum values, arrow::MemoryPool* pool) {
  // No literal has an encoded type, so encoded values are never scalars.
  while (values.is_array()) {
    if (values.type()->id() == arrow::Type::DICTIONARY) {
      const arrow::DictionaryArray encoded(values.array());
      ARROW_ASSIGN_OR_RAISE(values, Take(*encoded.dictionary(), *encoded.indices(), pool));
    } else if (values.type()->id() == arrow::Type::RUN_END_ENCODED) {
      ARROW_ASSIGN_OR_RAISE(values, CallArrow("run_end_decode", {values}, pool));
    } else {
      break;
    }
  }
  return values;
}

TypePtr Unencoded(TypePtr type) {
  if (type->id() == arrow::Type::DICTIONARY) {
    return Unencoded(static_cast<const arrow::DictionaryType&>(*type).value_type());
  }
  if (type->id() == arrow::Type::RUN_END_ENCODED) {
    return Unencoded(static_cast<const arrow::RunEndEncodedType&>(*type).value_type());
  }
  return type;
}

}  // namespace broadhead::expr
