#include <wits/kits/creatures/impl.hpp>
