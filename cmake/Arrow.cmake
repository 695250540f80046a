# Defines Arrow::arrow_shared, ArrowCompute::arrow_compute_shared and Parquet::parquet_shared, from
# an installed Arrow C++ or, failing that, from the pyarrow of the chosen Python.

set(BROADHEAD_ARROW "auto" CACHE STRING "Where Arrow C++ comes from: auto, system or pyarrow")
set_property(CACHE BROADHEAD_ARROW PROPERTY STRINGS auto system pyarrow)
set(oldest_arrow 25)

# The wheel has no CMake config, and its libraries have versioned names only.
function(broadhead_import_from_wheel target library)
  file(GLOB found "${wheel}/lib${library}.so.*" "${wheel}/lib${library}.*.dylib")
  if(NOT found)
    message(FATAL_ERROR "The pyarrow in ${wheel} does not ship lib${library}.")
  endif()
  list(GET found 0 location)
  add_library(${target} SHARED IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${location}"
    INTERFACE_INCLUDE_DIRECTORIES "${wheel}/include")
endfunction()

function(broadhead_use_pyarrow)
  if(NOT Python_EXECUTABLE AND NOT DEFINED ENV{VIRTUAL_ENV} AND EXISTS "${PROJECT_SOURCE_DIR}/.venv")
    set(Python_EXECUTABLE "${PROJECT_SOURCE_DIR}/.venv/bin/python")
  endif()
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import pyarrow as p; print(p.__version__, *p.__path__, sep=';')"
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    message(FATAL_ERROR
      "Broadhead needs Arrow C++ ${oldest_arrow} or newer. CMake found none installed, and "
      "${Python_EXECUTABLE} has no pyarrow. Run `make setup`, or use environment.yml.")
  endif()
  list(GET answer 0 version)
  list(GET answer 1 wheel)
  if(version VERSION_LESS oldest_arrow)
    message(FATAL_ERROR "Broadhead needs pyarrow ${oldest_arrow} or newer, and found ${version}.")
  endif()
  broadhead_import_from_wheel(Arrow::arrow_shared arrow)
  broadhead_import_from_wheel(ArrowCompute::arrow_compute_shared arrow_compute)
  broadhead_import_from_wheel(Parquet::parquet_shared parquet)
  message(STATUS "Arrow ${version}: pyarrow in ${wheel}")
endfunction()

if(BROADHEAD_ARROW STREQUAL "system")
  find_package(Arrow CONFIG REQUIRED)
elseif(BROADHEAD_ARROW STREQUAL "auto")
  find_package(Arrow CONFIG QUIET)
endif()

if(NOT Arrow_FOUND)
  broadhead_use_pyarrow()
elseif(Arrow_VERSION VERSION_LESS oldest_arrow)
  message(FATAL_ERROR
    "Broadhead needs Arrow C++ ${oldest_arrow} or newer, and found ${Arrow_VERSION} in ${Arrow_DIR}. "
    "Pass -DBROADHEAD_ARROW=pyarrow to use the one in pyarrow instead.")
else()
  find_package(ArrowCompute CONFIG REQUIRED)
  find_package(Parquet CONFIG REQUIRED)
  message(STATUS "Arrow ${Arrow_VERSION}: ${Arrow_DIR}")
endif()
