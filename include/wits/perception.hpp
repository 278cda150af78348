#pragma once

#include <wits/perception/awareness.hpp>
#include <wits/perception/box_sight.hpp>
#include <wits/perception/hearing.hpp>
#include <wits/perception/noise.hpp>
#include <wits/perception/perception_memory.hpp>
#include <wits/perception/perception_system.hpp>
#include <wits/perception/relations.hpp>
#include <wits/perception/scent.hpp>
#include <wits/perception/senses.hpp>
#include <wits/perception/target_id.hpp>
#include <wits/perception/verdict.hpp>
#include <wits/perception/vision.hpp>
#include <wits/perception/vision_sensor.hpp>

#ifdef WITS_INLINE_MODULES
#include <wits/perception/impl.hpp>
#endif
