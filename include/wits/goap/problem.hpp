#pragma once

#include <string_view>
#include <wits/goap/domain.hpp>

namespace wits::goap {

/// The contents of a problem file, checked and compiled.
struct Problem {
  static constexpr std::string_view schema = "wits-problem";

  State state{};
  Goal goal{};
  Domain domain{};
};

/// Reads `{"state": {...}, "goal": {...}, "actions": [...]}` as people write it. Every error that would
/// stop a search is found here, with its line and column. `file` is named in errors.
Result<Problem> read_problem(std::string_view bytes, std::string_view file = {});
/// The same for a file that is parsed already.
Result<Problem> problem_from_value(const Value& tree, std::string_view file = {});

}  // namespace wits::goap
