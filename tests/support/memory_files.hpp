#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>
#include <wits/core/text.hpp>

namespace wits::test {

/// Files in memory, and the paths that were asked for.
struct Files {
  std::map<std::string, std::string> contents{};
  std::vector<std::string> asked{};

  FileResolver resolver() {
    return [this](std::string_view path) -> Result<std::string> {
      asked.emplace_back(path);
      const auto found = contents.find(std::string(path));
      if (found == contents.end()) return Error(ErrorCode::io, SourcePlace{}, "no such file");
      return found->second;
    };
  }
};

}  // namespace wits::test
