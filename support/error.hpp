// Faults of the user's files or command line. The program prints the message and exits with 2.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seize {

// A request that cannot be met as given: a bad option, a size past a limit, an unwritable output.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A fault in a file, worded "FILE:LINE: CAUSE". Line 0 stands for the file as a whole.
class InputError : public UserError {
 public:
  InputError(std::string_view file, std::uint64_t line, std::string_view cause)
      : UserError(std::string(file) + (line == 0 ? "" : ":" + std::to_string(line)) + ": " +
                  std::string(cause)) {}
};

}  // namespace seize
