#include <wits/world/impl.hpp>
