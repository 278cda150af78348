#pragma once

#include <wits/perception/impl/awareness.hpp>
#include <wits/perception/impl/box_sight.hpp>
#include <wits/perception/impl/bystanders.hpp>
#include <wits/perception/impl/hearing.hpp>
#include <wits/perception/impl/knowers.hpp>
#include <wits/perception/impl/memory_snapshot.hpp>
#include <wits/perception/impl/noise.hpp>
#include <wits/perception/impl/perception_memory.hpp>
#include <wits/perception/impl/perception_report.hpp>
#include <wits/perception/impl/perception_system.hpp>
#include <wits/perception/impl/relations.hpp>
#include <wits/perception/impl/scent.hpp>
#include <wits/perception/impl/sense_phase.hpp>
#include <wits/perception/impl/target_id.hpp>
#include <wits/perception/impl/vision.hpp>
