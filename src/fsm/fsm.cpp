#include <wits/fsm/impl.hpp>
