# Parsing Arrow's and the standard headers is most of the work of a build with little optimization.
# The instrumented builds therefore precompile them. The others do not, because ccache could not
# then share their objects between checkouts, and a missing #include would go unnoticed.

set(common_headers
  <algorithm> <array> <charconv> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex>
  <numeric> <optional> <random> <ranges> <set> <span> <sstream> <string> <variant> <vector>
  <arrow/array.h> <arrow/array/util.h> <arrow/buffer.h> <arrow/chunked_array.h> <arrow/datum.h>
  <arrow/extension/json.h> <arrow/io/interfaces.h> <arrow/record_batch.h> <arrow/result.h>
  <arrow/scalar.h> <arrow/table.h> <arrow/type.h> <arrow/type_traits.h>)

# broadhead_precompile(target [more headers...])
function(broadhead_precompile target)
  if(BROADHEAD_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
  endif()
endfunction()

# For a program that is compiled with the flags of a static library.
function(broadhead_reuse_precompiled program library)
  if(BROADHEAD_PRECOMPILE_HEADERS)
    set_target_properties(${program} ${library} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_precompile_headers(${program} REUSE_FROM ${library})
  endif()
endfunction()
