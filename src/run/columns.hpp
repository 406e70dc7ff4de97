// The columns of correlations.csv and profile.csv.
#pragma once

#include "seston/averages.hpp"
#include "seston/case.hpp"
#include "seston/observables.hpp"

namespace seston {

// No two columns of a row have the same name, and none begins as a spreadsheet's formula would.

NamedValues row_of(const CorrelationsAtLag& lag, const Case& settings);
NamedValues row_of(const ProfileBin& bin, const Case& settings);

}  // namespace seston
