# A project of its own, which uses an installed Broadhead:
#
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples

cmake_minimum_required(VERSION 3.25)
project(BroadheadExamples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Broadhead 0.1 REQUIRED)
endif()

add_executable(streaming_consumer streaming_consumer.cc)
target_link_libraries(streaming_consumer PRIVATE Broadhead::broadhead)

# Where Arrow comes from pyarrow, which has no CMake config, Broadhead has defined this target.
if(NOT TARGET ArrowAcero::arrow_acero_shared)
  find_package(ArrowAcero REQUIRED)
endif()
add_executable(acero_plan acero_plan.cc)
target_link_libraries(acero_plan PRIVATE Broadhead::broadhead ArrowAcero::arrow_acero_shared)
