#include <wits/tree/impl.hpp>
