#include "interop/arrow_registry.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_scalar.h>
#include <arrow/compute/function.h>
#include <arrow/compute/initialize.h>
#include <arrow/compute/kernel.h>
#include <arrow/compute/registry.h>
#include <arrow/record_batch.h>

#include "array/workarounds.h"
#include "base/concat.h"
#include "base/exceptions.h"
#include "broadhead/error.h"
#include "expr/eval/datums.h"
#include "expr/functions/functions.h"
#include "types/text/source.h"

namespace broadhead {
namespace expr {
namespace {

namespace cp = arrow::compute;
using arrow::Datum;

constexpr std::string_view kEvaluator = "broadhead_evaluate";

/// False unless `text` is a count of microseconds that the system's clock can hold.
bool ParseMicros(std::string_view text, int64_t& micros) {
  constexpr int64_t kMost =
      std::chrono::floor<std::chrono::microseconds>(SourceText::Time::duration::max()).count();
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), micros);
  return error == std::errc() && end == text.data() + text.size() && micros >= -kMost &&
         micros <= kMost;
}

/// What the evaluator must know when types are resolved, and so takes as options.
struct EvaluatorOptions {
  /// Arrow serializes only its own classes of options. This one holds a list of strings: the text,
  /// the microseconds since 1970 that `now()` gives, and the name of each argument.
  using Carrier = cp::MakeStructOptions;

  static arrow::Result<EvaluatorOptions> Unpack(const cp::FunctionOptions* options) {
    const auto* carrier = dynamic_cast<const Carrier*>(options);
    int64_t micros = 0;
    if (carrier == nullptr || carrier->field_names.size() < 2 ||
        !ParseMicros(carrier->field_names[1], micros)) {
      return AsUsageError(arrow::Status::Invalid(kEvaluator, " needs ", Carrier::kTypeName,
                                                 " with a text, a time and the names of columns"));
    }
    const std::vector<std::string>& strings = carrier->field_names;
    const SourceText::Time now{std::chrono::microseconds(micros)};
    ARROW_ASSIGN_OR_RAISE(Expression parsed, ParseExpression(strings[0], now));
    return EvaluatorOptions{std::move(parsed), {strings.begin() + 2, strings.end()}};
  }

  Carrier Pack() const {
    const auto now = std::chrono::floor<std::chrono::microseconds>(expression.now());
    std::vector<std::string> strings = {std::string(expression.text()),
                                        std::to_string(now.time_since_epoch().count())};
    strings.insert(strings.end(), columns.begin(), columns.end());
    return {std::move(strings), {}, {}};
  }

  Expression expression;
  std::vector<std::string> columns;
};

/// A call whose argument types are known. Arrow shares it between threads.
struct BoundCall final : cp::KernelState {
  BoundCall(TypePtr result_type, Kernel run)
      : type(std::move(result_type)), kernel(std::move(run)) {}

  TypePtr type;
  Kernel kernel;
};

using State = arrow::Result<std::unique_ptr<cp::KernelState>>;

const BoundCall& CallOf(cp::KernelContext* context) {
  return static_cast<const BoundCall&>(*context->state());
}

/// Arrow shows scalars as arrays whose buffers it only borrows, and a result may share the buffers
/// of an argument. So those are copied.
arrow::Status OwnBuffers(const arrow::ArraySpan& span, arrow::ArrayData& data,
                         arrow::MemoryPool* pool) {
  for (size_t i = 0; i < std::min(data.buffers.size(), std::size(span.buffers)); ++i) {
    auto& buffer = data.buffers[i];
    if (buffer == nullptr || span.buffers[i].owner != nullptr) continue;
    ARROW_ASSIGN_OR_RAISE(buffer, buffer->CopySlice(0, buffer->size(), pool));
  }
  if (data.dictionary != nullptr) return OwnBuffers(span.dictionary(), *data.dictionary, pool);
  for (size_t i = 0; i < data.child_data.size(); ++i) {
    ARROW_RETURN_NOT_OK(OwnBuffers(span.child_data[i], *data.child_data[i], pool));
  }
  return arrow::Status::OK();
}

arrow::Status Execute(cp::KernelContext* context, const cp::ExecSpan& batch, cp::ExecResult* out) {
  arrow::MemoryPool* pool = context->memory_pool();
  Arguments arguments;
  for (const cp::ExecValue& value : batch.values) {
    if (value.is_scalar()) {
      arguments.emplace_back(value.scalar->GetSharedPtr());
    } else {
      const auto data = value.array.ToArrayData();
      ARROW_RETURN_NOT_OK(OwnBuffers(value.array, *data, pool));
      arguments.emplace_back(data);
    }
  }
  ARROW_ASSIGN_OR_RAISE(const Datum result, CallOf(context).kernel(arguments, pool));
  ARROW_ASSIGN_OR_RAISE(const auto array, Repeat(result, batch.length, pool));
  out->value = array->data();
  return arrow::Status::OK();
}

State BindTableFunction(const Function& function, const cp::KernelInitArgs& call) {
  Arguments no_rows;
  for (const arrow::TypeHolder& type : call.inputs) {
    no_rows.emplace_back(NoRows(type.GetSharedPtr()));
  }
  ARROW_ASSIGN_OR_RAISE(const Datum result, function.Call(no_rows));
  return std::make_unique<BoundCall>(result.type(),
                                     [&function](const Arguments& in, arrow::MemoryPool* pool) {
                                       return function.Call(in, pool);
                                     });
}

State BindEvaluator(cp::KernelContext* /*context*/, const cp::KernelInitArgs& call) {
  ARROW_ASSIGN_OR_RAISE(const EvaluatorOptions options, EvaluatorOptions::Unpack(call.options));
  const std::vector<std::string>& columns = options.columns;
  if (columns.size() != call.inputs.size()) {
    return AsUsageError(arrow::Status::Invalid(kEvaluator, ": the expression reads ",
                                               columns.size(), " columns, and was given ",
                                               call.inputs.size()));
  }
  arrow::FieldVector fields;
  for (size_t i = 0; i < columns.size(); ++i) {
    fields.push_back(arrow::field(columns[i], call.inputs[i].GetSharedPtr()));
  }
  const auto schema = arrow::schema(std::move(fields));
  ARROW_ASSIGN_OR_RAISE(const BoundExpression bound, options.expression.Bind(*schema));
  const auto evaluate = [schema, bound](const Arguments& in,
                                        arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const auto first_array = std::ranges::find_if(in, &Datum::is_array);
    const int64_t rows = first_array == in.end() ? 1 : first_array->length();
    arrow::ArrayVector arrays;
    for (const Datum& value : in) {
      ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), Repeat(value, rows, pool));
    }
    return bound.Evaluate(*arrow::RecordBatch::Make(schema, rows, std::move(arrays)), pool);
  };
  return std::make_unique<BoundCall>(bound.type(), evaluate);
}

/// Arrow takes two calls of one kernel to have equally many arguments when it compares them, and
/// reads past the end of the shorter. So each number of arguments gets its own copy of the kernel.
class PerArityFunction final : public cp::ScalarFunction {
 public:
  using ScalarFunction::ScalarFunction;

  arrow::Result<const cp::Kernel*> DispatchExact(
      const std::vector<arrow::TypeHolder>& types) const override {
    ARROW_RETURN_NOT_OK(ScalarFunction::DispatchExact(types));
    const std::scoped_lock lock(mutex_);
    return &copies_.try_emplace(types.size(), kernels_.front()).first->second;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<size_t, cp::ScalarKernel> copies_;
};

/// An earlier call may have got part of the way, or another copy of this library, as in a plug-in,
/// may have come first.
bool IsRegistered(const std::string& name) {
  return cp::GetFunctionRegistry()->GetFunction(name).ok();
}

/// One kernel takes all types. Arrow then finds an exact match, and neither casts an argument nor
/// narrows a literal.
arrow::Status Register(const std::string& name, cp::Arity arity, cp::FunctionDoc doc,
                       cp::KernelInit bind) {
  if (IsRegistered(name)) return arrow::Status::OK();
  const auto resolve = [](cp::KernelContext* context, const std::vector<arrow::TypeHolder>&) {
    return arrow::Result<arrow::TypeHolder>(CallOf(context).type);
  };
  std::vector<cp::InputType> inputs(std::max(arity.num_args, 1), cp::InputType::Any());
  cp::ScalarKernel kernel(
      cp::KernelSignature::Make(std::move(inputs), cp::OutputType(resolve), arity.is_varargs),
      Execute, std::move(bind));
  // Otherwise constant folding takes a call with a NULL argument for NULL.
  kernel.null_handling = cp::NullHandling::COMPUTED_NO_PREALLOCATE;
  kernel.mem_allocation = cp::MemAllocation::NO_PREALLOCATE;
  kernel.can_write_into_slices = false;
  auto function = std::make_shared<PerArityFunction>(name, arity, std::move(doc));
  ARROW_RETURN_NOT_OK(function->AddKernel(std::move(kernel)));
  return cp::GetFunctionRegistry()->AddFunction(std::move(function));
}

arrow::Status RegisterTableFunction(const Function& function) {
  std::vector<std::string> names;
  for (const Function::Parameter& parameter : function.parameters()) {
    if (parameter.count == Function::Parameter::Count::kOne) names.emplace_back(parameter.name);
  }
  const cp::Arity arity(static_cast<int>(names.size()),
                        /*is_varargs=*/names.size() < function.parameters().size());
  if (arity.is_varargs) names.emplace_back("*more");
  // Arrow wants no full stop.
  const std::string summary(function.summary().substr(0, function.summary().size() - 1));
  const std::string name = Concat(kArrowFunctionPrefix, function.name());
  const auto bind = [&function](cp::KernelContext* /*context*/, const cp::KernelInitArgs& call) {
    return BindTableFunction(function, call);
  };
  ARROW_RETURN_NOT_OK(Register(name, arity, {summary, function.signature(), names}, bind));
  for (const std::string_view alias : function.aliases()) {
    const std::string other = Concat(kArrowFunctionPrefix, alias);
    if (!IsRegistered(other)) ARROW_RETURN_NOT_OK(cp::GetFunctionRegistry()->AddAlias(other, name));
  }
  return arrow::Status::OK();
}

arrow::Status RegisterAll() {
  ARROW_RETURN_NOT_OK(cp::Initialize());
  // The evaluator is added last.
  if (IsRegistered(std::string(kEvaluator))) return arrow::Status::OK();
  for (const Function& function : Functions()) {
    if (function.is_callable()) ARROW_RETURN_NOT_OK(RegisterTableFunction(function));
  }
  return Register(std::string(kEvaluator), cp::Arity::VarArgs(1),
                  {"The value of a Broadhead expression",
                   "`field_names` has its text, the microseconds of now(), and the columns' names.",
                   {"*columns"},
                   EvaluatorOptions::Carrier::kTypeName,
                   /*options_required=*/true},
                  BindEvaluator);
}

}  // namespace

cp::Expression CallEvaluator(const Expression& expression, const std::set<std::string>& columns) {
  std::vector<cp::Expression> arguments;
  arguments.reserve(columns.size());
  for (const std::string& column : columns) arguments.push_back(cp::field_ref(column));
  const EvaluatorOptions options = {expression, {columns.begin(), columns.end()}};
  return cp::call(std::string(kEvaluator), std::move(arguments), options.Pack());
}

}  // namespace expr

arrow::Status RegisterFunctions() try {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return expr::RegisterAll();
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
