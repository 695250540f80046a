// Calls of everything that takes Arrow arrays, to be tried under one fault or another.
//
// Those of the functions are made from the function table, so a new function needs no entry here.

#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "support/layouts.h"

namespace broadhead::test {

struct Call {
  using Result = arrow::Result<std::shared_ptr<arrow::Array>>;

  std::string text;
  /// Takes the columns of its workload, in any layout.
  std::function<Result(const Arrays& columns, arrow::MemoryPool* pool)> run;
  /// What it gives when nothing goes wrong.
  std::shared_ptr<arrow::Array> expected;
};

struct Workload {
  Arrays columns;
  std::vector<Call> calls;
};

/// Take, filter, comparison and the JSON writer, on a type of each layout.
std::vector<Workload> KernelWorkloads();

/// Each function on random columns of several types, chosen by the roles of its parameters.
std::vector<Workload> FunctionWorkloads();

/// Each example of each function, with columns in the stead of its literals. The test fails if that
/// leaves a function without a call.
std::vector<Workload> ExampleWorkloads();

/// The operators of expressions.
std::vector<Workload> OperatorWorkloads();

struct WorkloadKind {
  const char* name;
  std::vector<Workload> (*make)();
};

inline constexpr WorkloadKind kWorkloadKinds[] = {{"Kernels", KernelWorkloads},
                                                  {"Functions", FunctionWorkloads},
                                                  {"Examples", ExampleWorkloads},
                                                  {"Operators", OperatorWorkloads}};

inline void PrintTo(const WorkloadKind& kind, std::ostream* out) { *out << kind.name; }

}  // namespace broadhead::test
