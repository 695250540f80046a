# Failures to find a dependency that say what to install.

function(broadhead_missing what apt_package conda_package)
  message(FATAL_ERROR
    "Broadhead needs ${what}, which CMake did not find. Install it with one of\n"
    "  apt-get install ${apt_package}\n"
    "  conda install -c conda-forge ${conda_package}\n")
endfunction()

# find_package(package ...), where `what` is the name that people know it by.
macro(broadhead_require package what apt_package conda_package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    broadhead_missing("${what}" ${apt_package} ${conda_package})
  endif()
endmacro()
