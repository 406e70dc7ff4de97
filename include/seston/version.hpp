// The version of Seston.
#pragma once

#include <string_view>

namespace seston {

/// Such as "0.1.0".
std::string_view version();

}  // namespace seston
