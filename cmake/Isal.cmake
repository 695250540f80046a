# Defines ISAL::isal. Debian's and conda-forge's packages of ISA-L have no CMake config.

find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)
if(NOT ISAL_INCLUDE_DIR OR NOT ISAL_LIBRARY)
  broadhead_missing("ISA-L" libisal-dev isa-l)
endif()

if(NOT TARGET ISAL::isal)
  add_library(ISAL::isal UNKNOWN IMPORTED GLOBAL)
  set_target_properties(ISAL::isal PROPERTIES
    IMPORTED_LOCATION "${ISAL_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${ISAL_INCLUDE_DIR}")
endif()
