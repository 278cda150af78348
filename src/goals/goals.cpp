#include <wits/goals/impl.hpp>
