// The ranks and the device that simulations run on. This is the only public header that needs
// MPI's.
#pragma once

#include <mpi.h>

#include <memory>

#include "seston/placement.hpp"

namespace seston {

struct Binding;

/// A cheap handle. Any number of simulations may share one, and each keeps it alive.
class Context {
 public:
  /// Duplicates `communicator`, and gives each of its ranks a device. Collective; throws
  /// InputError.
  explicit Context(MPI_Comm communicator, const Placement& placement = {});

  /// On MPI_COMM_WORLD. It initialises MPI if the program has not.
  static Context world(const Placement& placement = {});

  int rank() const;
  int size() const;

  /// For Seston's own layers.
  const Binding& binding() const { return *binding_; }

 private:
  std::shared_ptr<const Binding> binding_;
};

}  // namespace seston
