#pragma once

#include "json_checks.hpp"

namespace wits::cli {

/// Checks a tree, chart, utility set or planner, with the files that it names, against the ready library.
Result<Value> check_brain(const CheckedFile& file);

}  // namespace wits::cli
