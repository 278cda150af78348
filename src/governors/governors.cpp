#include <wits/governors/impl.hpp>
