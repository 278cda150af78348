#pragma once

#include <wits/encounters/encounter_decision.hpp>
#include <wits/encounters/encounter_director.hpp>
#include <wits/encounters/encounter_snapshot.hpp>
#include <wits/encounters/encounter_table.hpp>
#include <wits/encounters/formation.hpp>
