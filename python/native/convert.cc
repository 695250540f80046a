#include "convert.h"

#include <utility>

#include <arrow/buffer.h>
#include <arrow/python/pyarrow.h>
#include <arrow/scalar.h>

#include "errors.h"

namespace broadhead::python {
namespace {

namespace py = arrow::py;

using Reader = std::shared_ptr<arrow::RecordBatchReader>;

/// Holds a memoryview, which keeps a bytearray from being resized as well as from being freed.
class ViewedBuffer final : public arrow::Buffer {
 public:
  ViewedBuffer(const Py_buffer& bytes, nb::handle view)
      : Buffer(static_cast<const uint8_t*>(bytes.buf), bytes.len), view_(view) {}

 private:
  SharedObject view_;
};

nb::object ReaderType() { return nb::module_::import_("pyarrow").attr("RecordBatchReader"); }

/// pyarrow wraps every type but readers, and the C stream interface would cut an exception down to
/// its text. So this finds the one field that lib.pxd declares, with the check that Cython makes.
Reader& FieldOf(nb::handle reader) {
  const nb::object type_object = ReaderType();
  auto* const type = reinterpret_cast<PyTypeObject*>(type_object.ptr());
  if (!PyObject_TypeCheck(reader.ptr(), type)) throw nb::type_error("expected a RecordBatchReader");
  const size_t offset = type->tp_base->tp_basicsize;
  if (std::cmp_not_equal(type->tp_basicsize, offset + sizeof(Reader))) {
    throw nb::import_error("this pyarrow's RecordBatchReader is not laid out as Broadhead expects");
  }
  return *reinterpret_cast<Reader*>(reinterpret_cast<char*>(reader.ptr()) + offset);
}

arrow::Datum PlainValue(PyObject* value) {
  if (value == Py_None) return std::make_shared<arrow::NullScalar>();
  if (PyBool_Check(value)) return arrow::Datum(value == Py_True);
  if (PyFloat_CheckExact(value)) return arrow::Datum(PyFloat_AS_DOUBLE(value));
  if (PyUnicode_CheckExact(value)) return arrow::Datum(ToString(value));
  if (!PyLong_CheckExact(value)) return {};
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
  return overflow == 0 ? arrow::Datum(number) : arrow::Datum();
}

}  // namespace

nb::object Owned(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

std::string ToString(nb::handle text) {
  if (nb::isinstance<nb::bytes>(text)) {
    const auto bytes = nb::borrow<nb::bytes>(text);
    return {bytes.c_str(), bytes.size()};
  }
  Py_ssize_t size = 0;
  const char* const data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data == nullptr) throw nb::python_error();
  return {data, static_cast<size_t>(size)};
}

nb::str ToText(std::string_view text) {
  return nb::borrow<nb::str>(
      Owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace")));
}

nb::str ToPath(std::string_view path) {
  return nb::borrow<nb::str>(
      Owned(PyUnicode_DecodeFSDefaultAndSize(path.data(), std::ssize(path))));
}

std::shared_ptr<arrow::Buffer> ToBuffer(nb::handle bytes) {
  const nb::object view = Owned(PyMemoryView_FromObject(bytes.ptr()));
  const Py_buffer* const buffer = PyMemoryView_GET_BUFFER(view.ptr());
  if (PyBuffer_IsContiguous(buffer, 'C') == 0) throw nb::buffer_error("expected contiguous bytes");
  return std::make_shared<ViewedBuffer>(*buffer, view);
}

arrow::Datum ToDatum(nb::handle value) {
  PyObject* const object = value.ptr();
  if (arrow::Datum plain = PlainValue(object); plain.is_scalar()) return plain;
  if (py::is_array(object)) return OrRaise(py::unwrap_array(object));
  if (py::is_chunked_array(object)) return OrRaise(py::unwrap_chunked_array(object));
  if (py::is_scalar(object)) return OrRaise(py::unwrap_scalar(object));
  if (py::is_table(object)) return OrRaise(py::unwrap_table(object));
  if (py::is_batch(object)) return OrRaise(py::unwrap_batch(object));
  return {};
}

std::shared_ptr<arrow::Schema> ToSchema(nb::handle schema) {
  return schema.is_none() ? nullptr : OrRaise(py::unwrap_schema(schema.ptr()));
}

Reader ToReader(nb::handle reader) {
  Reader inner = FieldOf(reader);
  if (inner == nullptr) throw nb::value_error("the RecordBatchReader has not been opened");
  return inner;
}

nb::object ToPython(const arrow::Datum& datum) {
  switch (datum.kind()) {
    case arrow::Datum::SCALAR:
      return Owned(py::wrap_scalar(datum.scalar()));
    case arrow::Datum::ARRAY:
      return Owned(py::wrap_array(datum.make_array()));
    case arrow::Datum::CHUNKED_ARRAY:
      return Owned(py::wrap_chunked_array(datum.chunked_array()));
    case arrow::Datum::RECORD_BATCH:
      return Owned(py::wrap_batch(datum.record_batch()));
    case arrow::Datum::TABLE:
      return Owned(py::wrap_table(datum.table()));
    default:
      return nb::none();
  }
}

nb::object ToPython(const std::shared_ptr<arrow::Schema>& schema) {
  return Owned(py::wrap_schema(schema));
}

nb::object ToPython(Reader reader) {
  const nb::object type = ReaderType();
  nb::object wrapper = type.attr("__new__")(type);
  FieldOf(wrapper) = std::move(reader);
  return wrapper;
}

nb::object ToPython(const json::Reject& reject) {
  return nb::module_::import_("broadhead._errors")
      .attr("Reject")(ToPython(reject.error), nb::bytes(reject.bytes.data(), reject.bytes.size()),
                      reject.row_kept,
                      reject.message_index < 0 ? nb::none() : nb::cast(reject.message_index));
}

}  // namespace broadhead::python
