// Between the installed types, which never change, and the engine's, which may.
#pragma once

#include "search/search.hpp"
#include "seize/common.hpp"
#include "support/budget.hpp"

namespace seize::api {

// Throws BadInput.
[[nodiscard]] Limits limits_of(const Resources& resources);

// An answer with its verdict and reason.
[[nodiscard]] Answer answer_of(search::Verdict verdict, Stop stop);

}  // namespace seize::api
