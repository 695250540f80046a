#include <utility>

#include <arrow/buffer.h>

#include "broadhead/compare.h"
#include "compare/arguments.h"
#include "compare/matcher.h"
#include "kernel.h"

namespace broadhead {
namespace {

arrow::Result<arrow::Datum> MatchRows(const arrow::Datum& values, const arrow::Datum& needles,
                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto call, compare::Arguments::Of({&values, &needles}, pool));
  ARROW_ASSIGN_OR_RAISE(const auto matcher, compare::Matcher::Make(call[0].view, call[1].view));
  ARROW_ASSIGN_OR_RAISE(auto bits, AllocateBits(call.length(), pool));
  matcher->Match(0, call.length(), call[1].rows, bits->mutable_data_as<uint64_t>());
  return call.Finish(arrow::ArrayData::Make(arrow::boolean(), call.length(),
                                            {nullptr, std::move(bits)}, /*null_count=*/0));
}

}  // namespace

arrow::Result<arrow::Datum> NotDistinct(const arrow::Datum& left, const arrow::Datum& right,
                                        arrow::MemoryPool* pool) {
  // Only a needle can repeat, and the relation is symmetric.
  const bool swap = left.is_scalar() && !right.is_scalar();
  return InFunction("not_distinct",
                    swap ? MatchRows(right, left, pool) : MatchRows(left, right, pool));
}

}  // namespace broadhead
