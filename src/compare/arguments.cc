#include "compare/arguments.h"

#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>

namespace broadhead::compare {

arrow::Result<Arguments> Arguments::Of(std::initializer_list<const arrow::Datum*> datums,
                                       arrow::MemoryPool* pool) {
  Arguments call;
  call.arguments_.reserve(datums.size());
  for (const arrow::Datum* datum : datums) {
    std::shared_ptr<arrow::ArrayData> data;
    if (datum->is_scalar()) {
      ARROW_ASSIGN_OR_RAISE(const auto one, arrow::MakeArrayFromScalar(*datum->scalar(), 1, pool));
      data = one->data();
    } else if (datum->is_array()) {
      data = datum->array();
      if (!call.all_scalars_ && data->length != call.length_) {
        return arrow::Status::Invalid("the arguments have different lengths, ", call.length_,
                                      " and ", data->length);
      }
      call.length_ = data->length;
      call.all_scalars_ = false;
    } else {
      return arrow::Status::TypeError("expected an array or a scalar, found ",
                                      arrow::ToString(datum->kind()));
    }
    ARROW_ASSIGN_OR_RAISE(const ArrayView view, ArrayView::Of(*data));
    call.arguments_.push_back({view, {.first = 0, .step = datum->is_array()}, std::move(data)});
  }
  return call;
}

arrow::Result<arrow::Datum> Arguments::Finish(std::shared_ptr<arrow::ArrayData> result) const {
  if (!all_scalars_) return arrow::Datum(std::move(result));
  ARROW_ASSIGN_OR_RAISE(auto scalar, arrow::MakeArray(result)->GetScalar(0));
  return arrow::Datum(std::move(scalar));
}

}  // namespace broadhead::compare
