#include <wits/kits/combat/impl.hpp>
