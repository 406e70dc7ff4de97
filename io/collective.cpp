#include "io/collective.hpp"

#include <array>
#include <climits>
#include <string>

#include "seston/error.hpp"

namespace seston {

void collectively(MPI_Comm ranks, const std::function<void()>& work) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  int first_failed = INT_MAX;
  bool bad_input = false;
  std::string message;
  try {
    work();
  } catch (const InputError& error) {
    first_failed = rank;
    bad_input = true;
    message = error.what();
  } catch (const RunError& error) {
    first_failed = rank;
    message = error.what();
  }
  MPI_Allreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, ranks);
  if (first_failed == INT_MAX) return;

  std::array<int, 2> header{bad_input ? 1 : 0, static_cast<int>(message.size())};
  MPI_Bcast(header.data(), 2, MPI_INT, first_failed, ranks);
  message.resize(header[1]);
  MPI_Bcast(message.data(), header[1], MPI_CHAR, first_failed, ranks);
  if (header[0] == 1) throw InputError(message);
  throw RunError(message);
}

}  // namespace seston
