// The worker's side of the protocol of bench/peers/worker.py.

#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace broadhead::bench {

using Words = std::vector<std::string>;

struct Task {
  /// Does the work once, and drops the result.
  std::function<void()> run;
  /// Does the work, and writes the result for the driver to check.
  std::function<void(const std::string& path)> save = nullptr;
};

/// Answers requests until standard input ends. `prepare` makes a task of its name and arguments.
inline void Serve(Task (*prepare)(const Words&)) {
  Task task;
  for (std::string line; std::getline(std::cin, line);) {
    Words words;
    std::istringstream request(line);
    for (std::string word; std::getline(request, word, '\t');) words.push_back(word);
    try {
      const auto start = std::chrono::steady_clock::now();
      if (words.at(0) == "prepare") {
        task = {};
        task = prepare({words.begin() + 1, words.end()});
      } else if (words[0] == "save") {
        task.save(words.at(1));
      } else if (words[0] == "time") {
        for (int64_t left = std::stoll(words.at(1)); left > 0; --left) task.run();
      } else {
        throw std::runtime_error("unexpected request: " + line);
      }
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      std::cout << "ok\t" << elapsed.count() << '\n' << std::flush;
    } catch (const std::exception& error) {
      std::string message = error.what();
      std::ranges::replace(message, '\n', ' ');
      std::cout << "error\t" << message << '\n' << std::flush;
    }
  }
}

}  // namespace broadhead::bench
