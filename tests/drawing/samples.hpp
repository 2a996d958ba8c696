// Stages and plans that several of the drawing tests use.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/fixtures/files.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {

inline Finished show_example(const std::string& name, std::vector<std::string> options) {
  const std::string path = source_path("examples/" + name);
  options.insert(options.begin(), {"show", path + ".stage", path + ".plan"});
  return run_seize(options);
}

// Names that would be markup, a terminal command or no UTF-8 if they were copied as they are.
inline Finished show_awkward_names(std::vector<std::string> options) {
  const TempDir directory;
  const std::string stage = directory.write("<b>&\x1b[2J\xff.stage",
                                            "stage 1\nobjective rout\nmap\n.....\nend\n"
                                            "player <script>&\" 0 0 hp=5 atk=5\n"
                                            "enemy </script><!--<script> 3 0 hp=1 mov=0\n"
                                            "enemy {{data}}\\'é 4 0 hp=1 mov=0\n");
  const std::string plan =
      directory.write("plan", "plan 1\nround 1\n<script>&\" 2 0 attack </script><!--<script>\n");
  options.insert(options.begin(), {"show", stage, plan});
  return run_seize(options);
}

inline bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace seize::testing
