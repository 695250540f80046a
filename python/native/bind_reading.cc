// read_json, open_json and infer_schema.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "bindings.h"
#include "broadhead/query.h"
#include "broadhead/schema_text.h"
#include "convert.h"
#include "options.h"
#include "session.h"
#include "streams.h"

namespace broadhead::python {
namespace {

QueryOptions ToQueryOptions(nb::handle inputs, const nb::dict& keywords,
                            const std::shared_ptr<Session>& session) {
  const auto given = [&](const char* name) { return keywords.get(name, nb::none()); };
  QueryOptions options;
  options.inputs = ToInputs(inputs, session);
  options.read = ToReadOptions(keywords, session);
  if (const nb::object text = given("select"); !text.is_none()) options.select = ToString(text);
  if (const nb::object text = given("where"); !text.is_none()) options.where = ToString(text);
  if (const nb::object rows = given("limit"); !rows.is_none()) {
    options.limit = nb::cast<int64_t>(rows);
  }
  return options;
}

}  // namespace

void BindReading(nb::module_& module) {
  module.def("read_json", [](nb::handle inputs, const nb::dict& keywords) {
    const auto session = Session::Start();
    const QueryOptions options = ToQueryOptions(inputs, keywords, session);
    return ToPython(arrow::Datum(session->Run([&] { return ReadQuery(options); })));
  });
  module.def("open_json", [](nb::handle inputs, const nb::dict& keywords) {
    const auto session = Session::Start();
    const QueryOptions options = ToQueryOptions(inputs, keywords, session);
    return ToPython(session->Adopt(session->Run([&] { return OpenQuery(options); })));
  });
  module.def("infer_schema", [](nb::handle inputs, const nb::dict& keywords) {
    const auto session = Session::Start();
    const QueryOptions options = ToQueryOptions(inputs, keywords, session);
    return ToPython(session->Run([&] { return InputSchema(options.inputs, options.read); }));
  });
  module.def("parse_schema",
             [](const nb::str& text) { return ToPython(OrRaise(ParseSchema(ToString(text)))); });
}

}  // namespace broadhead::python
