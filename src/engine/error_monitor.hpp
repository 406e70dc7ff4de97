// Reads the kernels' device flags, and stops all ranks with one message when a run blows up.
#pragma once

#include "decomposition/exchange.hpp"
#include "kernels/core/device_flags.hpp"
#include "src/config/model.hpp"

namespace seston {

class ErrorMonitor {
 public:
  ErrorMonitor(const Model& model, const Domain& domain);

  DeviceFlags flags(std::int64_t step) const {
    return {host_flags_.data(), fault_claimed_.data(), step};
  }

  /// The flags of all ranks so far. Reading them is collective, but does not wait for the device.
  struct Status {
    bool has_fault;
    bool lists_stale;
  };
  Status poll();

  /// Waits for the device. If any rank has a fault, all throw RunError for the earliest.
  void check() const;

 private:
  std::string describe(const Fault& fault) const;

  const Model& model_;
  Domain domain_;
  Buffer<HostFlags> host_flags_;
  Buffer<Index> fault_claimed_;
};

}  // namespace seston
