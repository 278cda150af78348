#include <wits/kits/soldiers/impl.hpp>
