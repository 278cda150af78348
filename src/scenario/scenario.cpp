#include <wits/scenario/impl.hpp>
