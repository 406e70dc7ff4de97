// How a kernel tells the host that a run has blown up, or that its lists need rebuilding.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace seston {

enum class FaultKind : std::int32_t {
  none,
  fluid_too_fast,     ///< subject: global node; value: speed squared, or NaN
  fluid_compressed,   ///< subject: global node; value: density
  broken_bond,        ///< subject: particle; other: partner; value: distance squared
  force_overflow,     ///< subject: particle; other: partner; value: distance squared
  particle_too_fast,  ///< subject: particle; value: speed squared
  impulse_overflow,   ///< subject: particle; value: impulse squared
  too_close_to_wall,  ///< subject: particle; other: wall; value: distance squared
  inside_sphere,      ///< subject: particle; other: body; value: distance squared
  spheres_overlap,    ///< subject and other: bodies; value: distance squared
};

struct Fault {
  FaultKind kind = FaultKind::none;
  float value = 0;
  std::int64_t subject = 0;
  std::int64_t other = 0;
  std::int64_t step = 0;
};

/// In pinned host memory, so that the host can read it without waiting for the device.
struct HostFlags {
  Fault fault;
  std::int32_t lists_stale = 0;
};

struct DeviceFlags {
  HostFlags* host_flags;
  Index* fault_claimed;  ///< In device memory. Only the first fault is kept.
  std::int64_t step;     ///< The step that is being computed or measured.

  SESTON_HD void raise(FaultKind kind, float value, std::int64_t subject,
                       std::int64_t other = 0) const {
    if (*fault_claimed == 0 && compare_and_swap(fault_claimed, 0, 1) == 0)
      host_flags->fault = {
          .kind = kind, .value = value, .subject = subject, .other = other, .step = step};
  }

  SESTON_HD void mark_lists_stale() const { host_flags->lists_stale = 1; }
};

}  // namespace seston
