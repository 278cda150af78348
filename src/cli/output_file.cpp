#include "output_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <wits/core/text.hpp>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "drafts.hpp"

namespace wits::cli {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

bool reaches_disk([[maybe_unused]] std::FILE* stream) {
#ifdef _WIN32
  return true;
#else
  return fsync(fileno(stream)) == 0 || errno == EINVAL;
#endif
}

/// Null unless the path is the file that standard output or error goes to, which may have text in it already.
std::FILE* share_stream([[maybe_unused]] const std::string& path) {
#ifndef _WIN32
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat named{};
    struct stat held{};
    if (stat(path.c_str(), &named) == 0 && fstat(descriptor, &held) == 0 && named.st_dev == held.st_dev &&
        named.st_ino == held.st_ino)
      return fdopen(dup(descriptor), "wb");
  }
#endif
  return nullptr;
}

bool is_writable(const fs::path& path) {
  std::FILE* const stream = std::fopen(path.string().c_str(), "ab");
  return stream != nullptr && std::fclose(stream) == 0;
}

/// The far end of any links, whether or not it exists yet.
fs::path resolved(fs::path path) {
  constexpr int most_links = 40;
  std::error_code failure;
  for (int link = 0; link < most_links && fs::is_symlink(path, failure); ++link)
    path = path.parent_path() / fs::read_symlink(path, failure);
  const fs::path whole = fs::weakly_canonical(fs::absolute(path, failure), failure);
  return failure ? path : whole;
}

}  // namespace

bool are_one_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  if (!fs::exists(one, absent)) return resolved(one) == resolved(other);
  return fs::is_regular_file(one, absent) && fs::equivalent(one, other, absent);
}

Result<std::unique_ptr<OutputFile>> OutputFile::open(const std::string& path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  file->stream_ = share_stream(path);
  if (file->stream_ != nullptr) return file;
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file->stream_ = std::fopen(path.c_str(), "wb");
  } else if (!fs::exists(status) || is_writable(path)) {
    file->target_ = resolved(path);
    constexpr int most_drafts = 1000;
    for (int attempt = 1; attempt <= most_drafts && file->stream_ == nullptr; ++attempt) {
      const std::string draft = detail::concat(file->target_.string(), '.', attempt, ".tmp");
      file->stream_ = std::fopen(draft.c_str(), "wbx");
      if (file->stream_ != nullptr) file->draft_ = draft;
      if (file->stream_ == nullptr && errno != EEXIST) break;
    }
  }
  if (file->stream_ == nullptr) return file->refusal(last_error());
  if (!file->draft_.empty()) remove_on_signal(file->draft_.string());
  if (fs::is_regular_file(status)) fs::permissions(file->draft_, status.permissions(), absent);
  return file;
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
  keep_on_signal(draft_.string());
}

Result<void> OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) return refusal(last_error());
  return {};
}

Result<void> OutputFile::close() {
  if (stream_ == nullptr) return {};
  if (std::fflush(stream_) != 0 || (!draft_.empty() && !reaches_disk(stream_))) return refusal(last_error());
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) return refusal(last_error());
  return {};
}

Result<void> OutputFile::commit() {
  WITS_TRY(close());
  std::error_code failure;
  if (!draft_.empty()) fs::rename(draft_, target_, failure);
  if (failure) return refusal(failure);
  keep_on_signal(draft_.string());
  draft_.clear();
  return {};
}

Error OutputFile::refusal(std::error_code failure) const {
  return {ErrorCode::io, place_in_text({}, 0, name_), "cannot write the file: " + failure.message()};
}

}  // namespace wits::cli
