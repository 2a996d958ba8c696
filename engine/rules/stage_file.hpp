// The stage file, version 1 (docs/formats.md).
#pragma once

#include <string>
#include <string_view>

#include "engine/rules/stage.hpp"
#include "support/line_reader.hpp"

namespace seize {

// Each gives a stage without a fault, or throws InputError.
[[nodiscard]] Stage read_stage(LineReader& input);
[[nodiscard]] Stage load_stage(const std::string& path);
[[nodiscard]] Stage parse_stage(std::string text);

// Equal stages give equal text. Each line of `comment` becomes a comment at the top.
[[nodiscard]] std::string format_stage(const Stage& stage, std::string_view comment = "");

[[nodiscard]] std::string_view to_string(Objective objective);
[[nodiscard]] std::string to_string(Range range);

}  // namespace seize
