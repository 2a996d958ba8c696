// Every output goes through here. A file appears whole at commit() or not at all, so a failure
// leaves what was there before. Any fault, a full disk or a closed pipe too, throws OutputError.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "support/error.hpp"

namespace seize {

class OutputError : public UserError {
 public:
  using UserError::UserError;
};

class OutputFile {
 public:
  // "-" is standard output. It, a pipe and a device are written directly. Opening early finds an
  // unwritable path before the work is done.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  // Syncs the data to disk and gives it its name.
  void commit();
  // Commits those that are not null, and none unless the data of all could be written.
  static void commit_all(std::initializer_list<OutputFile*> files);

 private:
  void open_temporary();
  void flush();
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::string temporary_;  // empty when writing directly
  bool is_nameless_ = false;
  int descriptor_ = -1;
  std::string buffer_;
};

void write_file(const std::string& path, std::string_view bytes);

}  // namespace seize
