#include <wits/commands/impl.hpp>
