#pragma once

#include <wits/replay/describe.hpp>
#include <wits/replay/diff.hpp>
#include <wits/replay/flight_recorder.hpp>
#include <wits/replay/playback.hpp>
#include <wits/replay/recorder.hpp>
#include <wits/replay/recording.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/replay/impl.hpp>
#endif
