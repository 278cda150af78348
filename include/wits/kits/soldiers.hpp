#pragma once

#include <wits/kits/soldiers/self.hpp>
#include <wits/kits/soldiers/soldier_system.hpp>
