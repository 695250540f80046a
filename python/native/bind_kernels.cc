// take, filter, the comparisons, and the table of functions.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include <arrow/scalar.h>
#include <arrow/type.h>

#include "bindings.h"
#include "broadhead/compare.h"
#include "broadhead/functions.h"
#include "broadhead/select.h"
#include "convert.h"
#include "errors.h"

namespace broadhead::python {
namespace {

using Parameter = Function::Parameter;
using Role = Parameter::Role;
using BinaryKernel = arrow::Result<arrow::Datum>(const arrow::Datum&, const arrow::Datum&,
                                                 arrow::MemoryPool*);

template <typename Kernel>
nb::object Run(Kernel kernel) {
  return ToPython(OrRaise([&] {
    const WithoutGil unlocked;
    const Busy busy;
    return kernel();
  }()));
}

/// A Python number has no width of its own. So it takes `type` if that can hold it, and a float
/// is rounded to it, as a literal is in an expression.
arrow::Datum Narrowed(nb::handle value, arrow::Datum datum,
                      const std::shared_ptr<arrow::DataType>& type) {
  if (type == nullptr) return datum;
  if (PyFloat_CheckExact(value.ptr()) && type->id() == arrow::Type::FLOAT) {
    const double number = datum.scalar_as<arrow::DoubleScalar>().value;
    const auto rounded = static_cast<float>(number);
    return std::isnormal(rounded) || rounded == number ? arrow::Datum(rounded) : datum;
  }
  if (!PyLong_CheckExact(value.ptr())) return datum;
  const int64_t number = datum.scalar_as<arrow::Int64Scalar>().value;
  constexpr int64_t kExactFloats = int64_t{1} << std::numeric_limits<float>::digits;
  if (type->id() == arrow::Type::FLOAT && number >= -kExactFloats && number <= kExactFloats) {
    return arrow::Datum(static_cast<float>(number));
  }
  if (!arrow::is_integer(type->id())) return datum;
  const bool is_signed = arrow::is_signed_integer(type->id());
  const int64_t high_bits = number >> std::min(type->bit_width() - int{is_signed}, 63);
  const bool fits = high_bits == 0 || (is_signed && high_bits == -1);
  return fits ? OrRaise(arrow::MakeScalar(type, number)) : datum;
}

Role RoleOf(const Function& function, size_t argument) {
  const std::span<const Parameter> parameters = function.parameters();
  return parameters.empty() ? Role::kAny
                            : parameters[std::min(argument, parameters.size() - 1)].role;
}

/// Of the first list, or of the keys of the first map. Null if no argument is either.
std::shared_ptr<arrow::DataType> ElementType(const Function& function,
                                             std::span<const arrow::Datum> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto& type = arguments[i].type();
    const Role role = RoleOf(function, i);
    if (role == Role::kList && type->num_fields() == 1) return type->field(0)->type();
    if (role == Role::kMap && type->id() == arrow::Type::MAP) {
      return static_cast<const arrow::MapType&>(*type).key_type();
    }
  }
  return nullptr;
}

/// None if an argument is not a value that ToDatum knows, which the caller then converts.
nb::object Call(const Function& function, const nb::tuple& values) {
  std::vector<arrow::Datum> arguments;
  arguments.reserve(values.size());
  // Ellipsis is the default of an optional argument that has no value to stand for it.
  size_t count = values.size();
  while (count > 0 && nb::handle(values[count - 1]).is(Py_Ellipsis)) --count;
  for (size_t i = 0; i < count; ++i) {
    if (!arguments.emplace_back(ToDatum(values[i])).is_value()) return nb::none();
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Role role = RoleOf(function, i);
    if (role != Role::kElement && role != Role::kKey) continue;
    arguments[i] = Narrowed(values[i], arguments[i], ElementType(function, arguments));
  }
  return Run([&] { return function.Call(arguments); });
}

template <BinaryKernel* kKernel>
nb::object Select(nb::handle values, nb::handle selection) {
  const arrow::Datum from = ToDatum(values);
  const arrow::Datum by = ToDatum(selection);
  return Run([&] { return kKernel(from, by, arrow::default_memory_pool()); });
}

template <BinaryKernel* kKernel>
nb::object Compare(nb::handle left, nb::handle right) {
  arrow::Datum a = ToDatum(left);
  arrow::Datum b = ToDatum(right);
  if (!a.is_value() || !b.is_value()) return nb::none();
  a = Narrowed(left, a, b.type());
  b = Narrowed(right, b, a.type());
  return Run([&] { return kKernel(a, b, arrow::default_memory_pool()); });
}

const char* NameOf(Role role) {
  switch (role) {
    case Role::kList:
      return "list";
    case Role::kElement:
      return "element";
    case Role::kMap:
      return "map";
    case Role::kLambda:
      return "lambda";
    default:
      return "other";
  }
}

nb::list Parameters(const Function& function) {
  nb::list parameters;
  for (const Parameter& parameter : function.parameters()) {
    parameters.append(nb::make_tuple(ToText(parameter.name), NameOf(parameter.role),
                                     parameter.count == Parameter::Count::kOptional,
                                     parameter.count == Parameter::Count::kVariadic,
                                     ToPython(parameter.default_value)));
  }
  return parameters;
}

template <typename Items, typename Text>
nb::list Texts(const Items& items, Text text) {
  nb::list texts;
  for (const auto& item : items) texts.append(ToText(std::invoke(text, item)));
  return texts;
}

}  // namespace

void BindKernels(nb::module_& module) {
  module.def("take", &Select<&Take>);
  module.def("filter", &Select<&Filter>);
  module.def("not_distinct", &Compare<&NotDistinct>, nb::arg().none(), nb::arg().none());
  module.def("distinct", &Compare<&Distinct>, nb::arg().none(), nb::arg().none());

  nb::class_<Function>(module, "Function")
      .def("call", &Call)
      .def("name", [](const Function& self) { return ToText(self.name()); })
      .def("aliases", [](const Function& self) { return Texts(self.aliases(), std::identity()); })
      .def("family", [](const Function& self) { return ToText(self.family()); })
      .def("description", [](const Function& self) { return ToText(self.description()); })
      .def("examples",
           [](const Function& self) {
             return Texts(self.examples(), &Function::Example::expression);
           })
      .def("parameters", &Parameters);
  module.def("functions", [] {
    nb::list functions;
    for (const Function& function : Functions()) functions.append(Function(function));
    return functions;
  });
}

}  // namespace broadhead::python
