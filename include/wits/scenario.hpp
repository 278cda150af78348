#pragma once

#include <wits/scenario/scenario.hpp>
