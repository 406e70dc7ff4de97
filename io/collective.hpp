// Turns a failure on some ranks into the same error on all of them.
#pragma once

#include <mpi.h>

#include <functional>

namespace seston {

/// Runs `work`, which must not communicate, on every rank. If it throws InputError or RunError on
/// any, every rank throws the error of the lowest one that failed.
void collectively(MPI_Comm ranks, const std::function<void()>& work);

}  // namespace seston
