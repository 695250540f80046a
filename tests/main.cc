#include <arrow/type.h>
#include <arrow/util/thread_pool.h>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
  // Arrow makes each plain type at its first use, behind a guard that the thread sanitizer cannot
  // see. This makes them before any thread starts.
  arrow::PrimitiveTypes();
  arrow::IntervalTypes();
  arrow::float16();
  testing::InitGoogleTest(&argc, argv);
  const int exit_code = RUN_ALL_TESTS();
  // A task may release its result after it has reported it. The thread sanitizer takes that for a
  // race with the end of Arrow's static types, since it does not see Arrow count their references.
  arrow::internal::GetCpuThreadPool()->WaitForIdle();
  return exit_code;
}
