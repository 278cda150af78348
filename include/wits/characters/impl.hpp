#pragma once

#include <wits/characters/impl/blows.hpp>
#include <wits/characters/impl/character.hpp>
#include <wits/characters/impl/enemy_picker.hpp>
#include <wits/characters/impl/enlisting.hpp>
#include <wits/characters/impl/health.hpp>
#include <wits/characters/impl/report.hpp>
#include <wits/characters/impl/sensing.hpp>
#include <wits/characters/impl/surrounding.hpp>
#include <wits/goals.hpp>
#include <wits/perception.hpp>
#include <wits/tactics.hpp>
