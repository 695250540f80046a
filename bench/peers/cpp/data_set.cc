// Gives the benchmark's data sets to programs in other languages.
//
//   bench_data_set CORPUS             prints their names; CORPUS may be empty
//   bench_data_set CORPUS NAME BYTES  prints one's schema on a line, and then its text

#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "data_sets.h"

namespace broadhead::bench {
namespace {

void Main(const std::vector<std::string>& arguments) {
  const std::string& corpus = arguments.at(0);
  const bool is_listing = arguments.size() == 1;
  const int64_t bytes = is_listing ? 0 : std::stoll(arguments.at(2));
  std::vector<DataSet> sets;
  if (!corpus.empty()) sets = FolderDataSets(corpus, bytes);
  for (const DataSet& set : GeneratedDataSets(bytes)) sets.push_back(set);
  for (DataSet& set : sets) {
    if (is_listing) {
      std::cout << set.name << '\n';
    } else if (set.name == arguments[1]) {
      std::ranges::replace(set.schema, '\n', ' ');
      std::cout << set.schema << '\n' << set.text();
    }
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the text");
}

}  // namespace
}  // namespace broadhead::bench

int main(int argc, char** argv) {
  try {
    broadhead::bench::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "bench_data_set: " << error.what() << '\n';
    return 1;
  }
}
