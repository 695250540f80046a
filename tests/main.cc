#include <arrow/util/thread_pool.h>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int exit_code = RUN_ALL_TESTS();
  // A task may release its result after it has reported it. The thread sanitizer takes that for a
  // race with the end of Arrow's static types, since it does not see Arrow count their references.
  arrow::internal::GetCpuThreadPool()->WaitForIdle();
  return exit_code;
}
