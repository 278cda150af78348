#include <wits/characters/impl.hpp>
