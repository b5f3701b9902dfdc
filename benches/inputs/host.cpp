// An ordinary C++ program that pulls in many templates: with -g, most of its IR is metadata.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <regex>
#include <sstream>
#include <unordered_map>

int main(int, char **argv) {
  std::ifstream file(argv[1]);
  std::stringstream contents;
  contents << file.rdbuf();
  const std::string text = contents.str();
  const std::regex word("[[:alpha:]]+");
  std::unordered_map<std::string, int> counts;
  for (std::sregex_iterator match(text.begin(), text.end(), word), end; match != end; ++match)
    ++counts[match->str()];
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
  for (auto &[name, count] : ranked)
    std::cout << count << ' ' << name << '\n';
}
