// Initialising and finalising MPI.
#include "src/run/world.hpp"

#include <optional>

#include "decomposition/binding.hpp"
#include "decomposition/communicator.hpp"
#include "seston/mpi_session.hpp"

namespace seston {
namespace {

std::optional<MpiSession>& implicit_session() {
  static std::optional<MpiSession> session;
  return session;
}

}  // namespace

MpiSession::MpiSession(DeviceChoice device) {
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (initialised != 0) return;
  prepare_device(device);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  owns_mpi_ = true;
}

MpiSession::~MpiSession() {
  if (owns_mpi_) MPI_Finalize();
}

int MpiSession::rank() const { return Communicator::world().rank(); }

int MpiSession::size() const { return Communicator::world().size(); }

Communicator world(DeviceChoice device) {
  if (!implicit_session()) implicit_session().emplace(device);
  return MPI_COMM_WORLD;
}

void end_world() { implicit_session().reset(); }

}  // namespace seston
