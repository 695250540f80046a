# Defines ISAL::isal. Debian's and conda-forge's packages of ISA-L have no CMake config.

find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)
if(NOT ISAL_INCLUDE_DIR OR NOT ISAL_LIBRARY)
  message(FATAL_ERROR
    "Broadhead needs ISA-L, to inflate gzip. It is libisal-dev on Debian and Ubuntu, and isa-l on "
    "conda-forge and Homebrew. Run `make setup`, or use environment.yml.")
endif()

add_library(ISAL::isal UNKNOWN IMPORTED GLOBAL)
set_target_properties(ISAL::isal PROPERTIES
  IMPORTED_LOCATION "${ISAL_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${ISAL_INCLUDE_DIR}")
