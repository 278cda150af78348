#include "live_run.hpp"

#ifdef WITS_HAS_LIVE
#include <adapters/inspector/page.hpp>
#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>
#include <wits/adapters/live.hpp>

#include "terminal.hpp"
#endif

namespace wits::cli {

#ifndef WITS_HAS_LIVE

Result<void> run_live(Scenario& /*scenario*/, const RunOptions& /*options*/,
                      FunctionRef<Result<void>()> /*step*/) {
  return Error(ErrorCode::unsupported, "--live", "this wits was built without civetweb");
}

#else

namespace {

std::atomic<bool> is_told_to_stop = false;

void note_stop(int /*signal*/) { is_told_to_stop = true; }

}  // namespace

Result<void> run_live(Scenario& scenario, const RunOptions& options, FunctionRef<Result<void>()> step) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds longest_sleep{10};
  // So that a page which is opened late can still scrub back to the start.
  const Result<FlightRecorder> history =
      FlightRecorder::start(scenario, {.seconds = 120, .max_bytes = std::size_t{512} << 20U});
  WITS_TRY(history);
  Result<LiveLink> link = LiveLink::start(
      scenario, {.title = scenario.title().empty() ? Name(detail::inspector::file_name_in(options.scenario))
                                                   : scenario.title(),
                 .port = options.port,
                 .log = [](std::string_view news) { print(stderr, std::string(news) + '\n'); }});
  WITS_TRY(link);
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_stop);
  print(stdout,
        (options.prints_json ? Value::object({{"address", link->address()}}).to_json() : link->address()) +
            '\n');

  const auto dt = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(scenario.dt()));
  Clock::time_point due = Clock::now();
  for (std::uint64_t done = 0; !is_told_to_stop;) {
    const bool may_step = link->update() && done < options.ticks.value_or(UINT64_MAX);
    const Clock::time_point now = Clock::now();
    if (may_step && now >= due) {
      WITS_TRY(step());
      ++done;
      due = std::max(due + dt, now);
    }
    std::this_thread::sleep_until(may_step ? std::min(due, now + longest_sleep) : now + longest_sleep);
  }
  return {};
}

#endif

}  // namespace wits::cli
