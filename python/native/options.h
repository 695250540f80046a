// From the keywords that broadhead._options has checked and completed, to the library's options.

#pragma once

#include <memory>

#include "broadhead/json/options.h"
#include "broadhead/output.h"
#include "broadhead/query.h"
#include "broadhead/reader.h"
#include "interpreter.h"
#include "session.h"

namespace broadhead::python {

/// nanobind cannot hold the cache itself, whose type is incomplete.
struct ValidationCacheHandle {
  std::shared_ptr<ValidationCache> cache = MakeValidationCache();
};

json::Options ToJsonOptions(const nb::dict& keywords);

/// The callbacks go through `session`, and notices become warnings.
ReadOptions ToReadOptions(const nb::dict& keywords, const std::shared_ptr<Session>& session);

/// All but the output. A keyword that the function does not have counts as not given.
QueryOptions ToQueryOptions(nb::handle inputs, const nb::dict& keywords,
                            const std::shared_ptr<Session>& session);

/// `destination` is a broadhead._writing.Destination.
OutputOptions ToOutputOptions(nb::handle destination, const nb::dict& keywords,
                              const std::shared_ptr<Session>& session);

/// Issues each notice as a broadhead.DataWarning.
NoticeHandler Warnings(const std::shared_ptr<Session>& session);

}  // namespace broadhead::python
