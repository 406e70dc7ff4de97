// The version, which the build passes in.
#include "seston/version.hpp"

namespace seston {

std::string_view version() { return SESTON_VERSION; }

}  // namespace seston
