// Decodes a column in which each value is a JSON text.

#pragma once

#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/json/options.h"
#include "broadhead/reader.h"
#include "collector.h"
#include "session.h"

namespace broadhead::python {

/// Feeds each of the large_binary `texts` as a message. Without a schema, it infers one from all.
///
/// Where a text is one record, a null or blank one is fed as a record with no values, so that the
/// rows line up with the texts.
arrow::Result<Collector> DecodeTexts(const arrow::ChunkedArray& texts,
                                     std::shared_ptr<arrow::Schema> schema, json::Options options,
                                     const NoticeHandler& on_notice, Session& session);

}  // namespace broadhead::python
