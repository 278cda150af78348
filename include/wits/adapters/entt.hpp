#pragma once

// Keeps a game's EnTT components in step with wits. Link `wits::entt`.
#include <wits/adapters/entt/ai_bridge.hpp>
#include <wits/adapters/entt/component_access.hpp>
#include <wits/adapters/entt/components.hpp>
#include <wits/adapters/entt/world_bridge.hpp>
