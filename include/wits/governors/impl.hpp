#pragma once

#include <wits/commands.hpp>
#include <wits/goals.hpp>
#include <wits/governors/impl/class_governor.hpp>
#include <wits/governors/impl/classes.hpp>
#include <wits/governors/impl/name_check.hpp>
#include <wits/governors/impl/playthrough.hpp>
