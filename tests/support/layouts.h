// The same values, laid out in each of the awkward ways that Arrow allows.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <arrow/type_fwd.h>

namespace broadhead::test {

using Arrays = std::vector<std::shared_ptr<arrow::Array>>;

/// Runs `check` on arrays that equal `arrays`, on every vector target, in each of these layouts:
///
/// - as given;
/// - with no byte readable before any buffer;
/// - sliced at every level out of longer arrays, with no byte readable past any buffer;
/// - with a first offset other than 0, and with junk under nulls: numbers out of any range, or
///   copies of valid values, which make null strings and lists cover bytes and elements. List
///   views overlap and run backwards, and the entries of dictionaries are in another order;
/// - all of that at once, with every buffer at an odd address.
///
/// A failure names the layout and the target.
void ForEachLayoutAndTarget(const Arrays& arrays, const std::function<void(const Arrays&)>& check);

/// The values of `array` in a few chunks of random lengths, one of them empty. Each is sliced, has
/// junk under its nulls, and has dictionaries of its own.
std::shared_ptr<arrow::ChunkedArray> InChunks(const arrow::Array& array, uint64_t seed);

}  // namespace broadhead::test
