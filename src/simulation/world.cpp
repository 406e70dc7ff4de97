// Initialising and finalising MPI, and contexts.
#include "src/simulation/world.hpp"

#include <optional>

#include "decomposition/binding.hpp"
#include "decomposition/communicator.hpp"
#include "seston/context.hpp"
#include "seston/error.hpp"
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

Context::Context(MPI_Comm communicator, const Placement& placement) {
  if (communicator == MPI_COMM_NULL) throw InputError("a Context cannot have MPI_COMM_NULL");
  binding_ = std::make_shared<const Binding>(bind_device(communicator, placement));
}

Context Context::world(const Placement& placement) {
  return Context(seston::world(placement.device).handle(), placement);
}

int Context::rank() const { return binding_->ranks.rank(); }

int Context::size() const { return binding_->ranks.size(); }

}  // namespace seston
