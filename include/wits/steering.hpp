#pragma once

#include <wits/steering/behavior.hpp>
#include <wits/steering/forces.hpp>
#include <wits/steering/group_behaviors.hpp>
#include <wits/steering/helpers.hpp>
#include <wits/steering/obstacle_avoidance.hpp>
#include <wits/steering/path.hpp>
#include <wits/steering/path_behaviors.hpp>
#include <wits/steering/steering_context.hpp>
#include <wits/steering/steering_system.hpp>
#include <wits/steering/target_behaviors.hpp>
#include <wits/steering/wander.hpp>
