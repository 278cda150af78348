#include "output_file.hpp"

#include <cerrno>
#include <wits/core/text.hpp>

#ifndef _WIN32
#include <unistd.h>
#endif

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

}  // namespace

Result<std::unique_ptr<OutputFile>> OutputFile::open(const std::string& path) {
  std::unique_ptr<OutputFile> file(new OutputFile(path));
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file->stream_ = std::fopen(path.c_str(), "wb");
  } else {
    // Through a link, it is the file at the far end that is replaced.
    file->target_ = fs::exists(status) ? fs::canonical(path, absent) : fs::path(path);
    constexpr int most_drafts = 1000;
    for (int attempt = 1; attempt <= most_drafts && file->stream_ == nullptr; ++attempt) {
      const std::string draft = detail::concat(file->target_.string(), '.', attempt, ".tmp");
      file->stream_ = std::fopen(draft.c_str(), "wbx");
      if (file->stream_ != nullptr) file->draft_ = draft;
      if (file->stream_ == nullptr && errno != EEXIST) break;
    }
  }
  if (file->stream_ == nullptr) return file->refusal(last_error());
  if (fs::is_regular_file(status)) fs::permissions(file->draft_, status.permissions(), absent);
  return file;
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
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
  draft_.clear();
  return {};
}

Error OutputFile::refusal(std::error_code failure) const {
  return {ErrorCode::io, place_in_text({}, 0, name_), "cannot write the file: " + failure.message()};
}

}  // namespace wits::cli
