#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <wits/core/result.hpp>

namespace wits::cli {

/// Whether writing to one path would replace what the other names.
bool are_one_file(const std::string& one, const std::string& other);

/// A file that is written whole or not at all: the bytes go to a neighbour, which takes its place on
/// `commit`. A pipe, a device or standard output is written directly. A read-only file is refused.
class OutputFile {
 public:
  static Result<std::unique_ptr<OutputFile>> open(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  Result<void> write(std::string_view bytes);
  /// Gets every byte to the disk, so that `commit` has nothing left that a full disk could refuse.
  Result<void> close();
  Result<void> commit();

 private:
  explicit OutputFile(std::string path) : name_(std::move(path)) {}

  [[nodiscard]] Error refusal(std::error_code failure) const;

  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< empty when writing directly, and once committed
  std::FILE* stream_ = nullptr;
};

}  // namespace wits::cli
