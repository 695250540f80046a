broadhead_require(CLI11 "CLI11" libcli11-dev cli11)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cc)
add_executable(broadhead_cli ${cli_sources})
target_link_libraries(broadhead_cli PRIVATE broadhead CLI11::CLI11)
set_target_properties(broadhead_cli PROPERTIES
  OUTPUT_NAME broadhead
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
