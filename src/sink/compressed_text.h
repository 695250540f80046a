// Text in gzip or zstd. Each batch becomes a member or frame of its own, on its worker. Readers
// take a series of those for one stream.

#pragma once

#include <memory>

#include "sink/codec.h"
#include "sink/sink.h"

namespace broadhead::sink {

/// The writer of `text` must add the buffers of a batch last, if the batch has any, and unchanged.
/// With `edits_first_byte`, it may change the first byte of those.
std::unique_ptr<Encoder> Compressed(std::unique_ptr<Encoder> text, bool edits_first_byte,
                                    CodecChoice codec, arrow::MemoryPool* pool);

}  // namespace broadhead::sink
