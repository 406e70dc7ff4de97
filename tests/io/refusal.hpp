// Matches a call that refuses its input.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "seston/error.hpp"

namespace seston {

inline auto is_refused_with(const std::string& message) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(message));
}

}  // namespace seston
