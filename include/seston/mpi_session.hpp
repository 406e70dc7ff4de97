// MPI for programs that do not otherwise use it.
#pragma once

#include "seston/placement.hpp"

namespace seston {

/// Initialises MPI unless the program has, and then also finalises it. Make one at the top of main.
/// Without one, Seston initialises MPI when it is first needed, and finalises it at exit.
class MpiSession {
 public:
  /// Unless `device` is the CPU, this first opens the rank's GPU, which CUDA-aware MPI needs.
  explicit MpiSession(DeviceChoice device = DeviceChoice::automatic);
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  ~MpiSession();

  /// In MPI_COMM_WORLD.
  int rank() const;
  int size() const;

 private:
  bool owns_mpi_ = false;
};

}  // namespace seston
