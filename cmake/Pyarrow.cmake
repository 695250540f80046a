# Arrow C++ as the pyarrow wheel ships it: with no CMake config, and with versioned names only.
# BROADHEAD_PYARROW_DIR is the folder of the Python package.

function(broadhead_find_in_pyarrow result library)
  file(GLOB found
    "${BROADHEAD_PYARROW_DIR}/lib${library}.so.*" "${BROADHEAD_PYARROW_DIR}/lib${library}.*.dylib")
  list(POP_FRONT found first)
  set(${result} "${first}" PARENT_SCOPE)
endfunction()

function(broadhead_import_from_pyarrow target library)
  if(TARGET ${target})
    return()
  endif()
  broadhead_find_in_pyarrow(location ${library})
  if(NOT location)
    message(FATAL_ERROR "The pyarrow in ${BROADHEAD_PYARROW_DIR} does not ship lib${library}.")
  endif()
  add_library(${target} SHARED IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${location}"
    INTERFACE_INCLUDE_DIRECTORIES "${BROADHEAD_PYARROW_DIR}/include"
    INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

# Defines the targets under the names that Arrow's own configs give them.
function(broadhead_import_arrow_from_pyarrow)
  broadhead_import_from_pyarrow(Arrow::arrow_shared arrow)
  broadhead_import_from_pyarrow(ArrowCompute::arrow_compute_shared arrow_compute Arrow::arrow_shared)
  broadhead_import_from_pyarrow(Parquet::parquet_shared parquet Arrow::arrow_shared)
  broadhead_import_from_pyarrow(ArrowAcero::arrow_acero_shared arrow_acero
    ArrowCompute::arrow_compute_shared)
endfunction()
