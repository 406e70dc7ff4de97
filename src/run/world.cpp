// Initialising and finalising MPI.
#include "src/run/world.hpp"

#include <cstdlib>

#include "io/ranks.hpp"
#include "seston/mpi_session.hpp"

namespace seston {

MpiSession::MpiSession() {
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (initialised != 0) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  owns_mpi_ = true;
}

MpiSession::~MpiSession() {
  if (owns_mpi_) MPI_Finalize();
}

int MpiSession::rank() const { return rank_in(MPI_COMM_WORLD); }

int MpiSession::size() const { return size_of(MPI_COMM_WORLD); }

MPI_Comm world() {
  static const MpiSession session;
  return MPI_COMM_WORLD;
}

}  // namespace seston
