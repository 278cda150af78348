#include <wits/utility/impl.hpp>
