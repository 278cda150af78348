#include <wits/replay/impl.hpp>
