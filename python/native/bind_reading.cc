// The functions that read sources for the caller, and schemas.

#include <string>

#include "bindings.h"
#include "broadhead/profile.h"
#include "broadhead/query.h"
#include "broadhead/schema_text.h"
#include "convert.h"
#include "options.h"
#include "readers.h"
#include "session.h"

namespace broadhead::python {

void BindReading(nb::module_& module) {
  nb::class_<ValidationCacheHandle>(module, "ValidationCache").def(nb::init<>());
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
  module.def("count_rows", [](nb::handle inputs, const nb::dict& keywords) {
    const auto session = Session::Start();
    const QueryOptions options = ToQueryOptions(inputs, keywords, session);
    return session->Run([&] { return CountQuery(options); });
  });
  module.def("profile", [](nb::handle inputs, const nb::dict& keywords) {
    const auto session = Session::Start();
    const QueryOptions options = ToQueryOptions(inputs, keywords, session);
    const Profile profile = session->Run([&] { return ProfileJson(options.inputs, options.read); });
    return ToPython(arrow::Datum(OrRaise(profile.ToTable())));
  });
  module.def("load_schema", [](const nb::bytes& path) {
    const std::string name = ToString(path);
    return ToPython(Session::Start()->Run([&] { return LoadSchema(name); }));
  });
  module.def("parse_schema",
             [](const nb::str& text) { return ToPython(OrRaise(ParseSchema(ToString(text)))); });
}

}  // namespace broadhead::python
