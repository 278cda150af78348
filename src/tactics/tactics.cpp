#include <wits/tactics/impl.hpp>
