#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <wits/adapters/inspector.hpp>

#include "commands.hpp"
#include "output_file.hpp"
#include "recordings.hpp"
#include "terminal.hpp"

namespace wits::cli {

Result<Answer> view_command(const ViewOptions& options) {
  const Result<Recording> recording = open_recording(options.recording);
  WITS_TRY(recording);
  if (are_one_file(options.html, options.recording))
    return Error(ErrorCode::conflict, place_in_text({}, 0, options.html),
                 "is the recording, so it is not written over");
  const Result<std::unique_ptr<OutputFile>> output = OutputFile::open(options.html);
  WITS_TRY(output);

  Progress progress("ticks", recording->last_tick() - recording->first_tick());
  const Result<std::string> page = inspector_page(
      *recording,
      {.playback = playback_options(), .progress = [&](std::uint64_t done) { progress.show(done); }});
  WITS_TRY(page);
  WITS_TRY((*output)->write(*page));
  WITS_TRY((*output)->close());
  WITS_TRY((*output)->commit());

  const std::string path = std::filesystem::absolute(options.html).string();
  return Answer{
      .json = Value::object(
          {{"html", path}, {"first_tick", recording->first_tick()}, {"last_tick", recording->last_tick()}}),
      .text = fmt::format("Replay: {}\n", path)};
}

}  // namespace wits::cli
