// What a run that an earlier release began must be told when it resumes.
#pragma once

#include <string>

#include "src/config/model.hpp"

namespace seston {

/// A warning with the corrections since version 1 (Seston 0.1.0) that concern this case, and with
/// the old defaults that it keeps. It is empty if there are none.
std::string changed_physics(const ResolvedCase& resolved, const Case& given, const Model& model);

}  // namespace seston
