find_package(CLI11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cc)
add_executable(broadhead_bench ${bench_sources})
target_include_directories(broadhead_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(broadhead_bench PRIVATE
  broadhead ArrowCompute::arrow_compute_shared CLI11::CLI11 hwy::hwy simdjson::simdjson ZLIB::ZLIB)
set_target_properties(broadhead_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
