#include "drafts.hpp"

#include <string>

#ifndef _WIN32
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#endif

namespace wits::cli {

#ifdef _WIN32

void remove_on_signal(const std::string& /*draft*/) {}
void keep_on_signal(const std::string& /*draft*/) {}

#else

namespace {

struct Draft {
  std::string path;
  std::atomic<bool> is_open = false;  ///< `path` changes only while this is false
};

std::array<Draft, 8> drafts;

void remove_drafts_and_end(int signal) {
  for (const Draft& draft : drafts) {
    if (draft.is_open) unlink(draft.path.c_str());
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void remove_on_signal(const std::string& draft) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    // One that is ignored, as under nohup, stays ignored.
    if (std::signal(signal, remove_drafts_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  for (Draft& free : drafts) {
    if (free.is_open) continue;
    free.path = draft;
    free.is_open = true;
    return;
  }
}

void keep_on_signal(const std::string& draft) {
  for (Draft& each : drafts) {
    if (each.path == draft) each.is_open = false;
  }
}

#endif

}  // namespace wits::cli
