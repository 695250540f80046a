// write_json.

#include <memory>

#include "bindings.h"
#include "broadhead/write.h"
#include "convert.h"
#include "options.h"
#include "session.h"
#include "streams.h"

namespace broadhead::python {
namespace {

int64_t WriteJson(nb::handle rows, const nb::bytes& name, nb::handle write, bool as_array,
                  bool omit_nulls, const nb::str& binary) {
  const auto session = Session::Start();
  WriteRowsOptions options;
  options.output.path = ToString(name);
  if (!write.is_none()) options.output.stream = ToOutputStream(write, session);
  options.output.format = as_array ? OutputFormat::kJsonArray : OutputFormat::kJsonLines;
  options.output.omit_nulls = omit_nulls;
  options.output.binary = ToBinaryEncoding(binary);
  options.on_notice = Warnings(session);
  options.stop_token = session->stop_token();
  const auto reader = ToReader(rows);
  return session->Run([&] { return WriteRows(*session->Polling(reader), options); });
}

}  // namespace

void BindWriting(nb::module_& module) {
  module.def("write_json", &WriteJson, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
}

}  // namespace broadhead::python
