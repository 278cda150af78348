#pragma once

#include <wits/actions.hpp>
#include <wits/kits/creatures/impl/breed.hpp>
#include <wits/kits/creatures/impl/creature_system.hpp>
#include <wits/kits/creatures/impl/creatures.hpp>
#include <wits/kits/creatures/impl/definitions.hpp>
#include <wits/kits/creatures/impl/report.hpp>
#include <wits/kits/creatures/impl/species_file.hpp>
#include <wits/kits/creatures/impl/teaching.hpp>
#include <wits/perception.hpp>
#include <wits/tactics.hpp>
#include <wits/utility.hpp>
