// The C++ side of bars.py. For each line "THREADS PATH" of standard input, it reads the file into a
// table, and prints the seconds that this took and the number of rows.

#include <chrono>
#include <iostream>
#include <string>

#include <arrow/table.h>

#include "broadhead/reader.h"

int main() {
  broadhead::ReadOptions options;
  for (std::string path; std::getline(std::cin >> options.threads >> std::ws, path);) {
    const auto start = std::chrono::steady_clock::now();
    const auto rows =
        broadhead::ReadJson({path}, options).Map([](auto&& table) { return table->num_rows(); });
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (!rows.ok()) {
      std::cerr << rows.status().message() << '\n';
      return 1;
    }
    std::cout << elapsed.count() << ' ' << *rows << '\n' << std::flush;
  }
}
