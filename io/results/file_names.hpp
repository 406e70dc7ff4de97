// The files in a run's folder. docs/output.md describes them.
#pragma once

#include <string_view>

namespace seston::file_names {

inline constexpr std::string_view observables = "observables.csv";
inline constexpr std::string_view trajectory = "trajectory.h5md";
inline constexpr std::string_view bodies = "bodies.h5md";
inline constexpr std::string_view fields = "fields.vtkhdf";
inline constexpr std::string_view correlations = "correlations.csv";
inline constexpr std::string_view profile = "profile.csv";
inline constexpr std::string_view checkpoint = "checkpoint.h5";
inline constexpr std::string_view previous_checkpoint = "checkpoint.previous.h5";
inline constexpr std::string_view lock = ".seston-lock";
inline constexpr std::string_view stop = ".seston-stop";
inline constexpr std::string_view starting = ".seston-starting";

}  // namespace seston::file_names
