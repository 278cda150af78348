#include <wits/perception/impl.hpp>
