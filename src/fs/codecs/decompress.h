// Decompresses a run of gzip members or zstd, bzip2 and lz4 frames, in fixed memory.

#pragma once

#include <memory>
#include <string>

#include <arrow/util/cancel.h>

#include "fs/byte_stream.h"

namespace broadhead::fs {

/// With several threads, small frames are decompressed in parallel. That reads far ahead, so it is
/// not for a pipe.
struct Parallelism {
  int threads = 1;
  arrow::MemoryPool* pool = nullptr;
};

/// Zeros may pad any frame. Anything else between or after frames is an error, as is a frame that
/// is cut short; the bytes before the fault come first. `name` stands for the source in messages.
std::unique_ptr<ByteStream> Decompress(std::unique_ptr<ByteStream> source, std::string name,
                                       arrow::StopToken stop_token, Parallelism parallel);

}  // namespace broadhead::fs
