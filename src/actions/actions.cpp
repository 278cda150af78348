#include <wits/actions/impl.hpp>
