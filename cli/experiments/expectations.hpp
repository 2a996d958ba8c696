// Known verdicts, from tables with the columns `file` and `verdict`.
#pragma once

#include <map>
#include <string>

namespace seize::cli {

class Expectations {
 public:
  // Cells are separated by tabs, commas or semicolons. Files are named from the table's directory.
  // The verdicts `?`, `-`, `unknown` and none at all are not checked. Throws InputError.
  void load(const std::string& path);

  [[nodiscard]] bool empty() const { return verdicts_.empty(); }
  // Empty if no table gives one.
  [[nodiscard]] std::string verdict_of(const std::string& file) const;

 private:
  std::map<std::string, std::string> verdicts_;  // by real path
};

}  // namespace seize::cli
