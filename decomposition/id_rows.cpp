#include "decomposition/id_rows.hpp"

namespace seston {

IdRows::IdRows(const Communicator& ranks, const std::vector<ParticleState>& particles)
    : ranks_(ranks), last_ids_(ranks.size() - 1, -1) {
  const std::int64_t count = ranks.sum(static_cast<std::int64_t>(particles.size()));
  first_row_ = ranks.own_range(count).first;

  // Finds, bit by bit, the largest id up to which there are no more particles than rows to fill.
  std::vector<std::int64_t> below(last_ids_.size());
  for (ParticleId bit = max_particle_id + 1; bit > 0; bit /= 2) {
    for (std::size_t k = 0; k < below.size(); ++k) {
      below[k] = std::ranges::upper_bound(particles, last_ids_[k] + bit, {}, &ParticleState::id) -
                 particles.begin();
    }
    ranks.reduce_in_place(std::span(below), MPI_SUM);
    for (std::size_t k = 0; k < below.size(); ++k)
      if (below[k] <= even_split(count, ranks.size(), int(k)).end()) last_ids_[k] += bit;
  }
}

IdRows distribute_by_id(LocalSnapshot& share, const Communicator& ranks) {
  const auto sort_by = [](auto& items, auto id) {
    if (!std::ranges::is_sorted(items, {}, id)) std::ranges::stable_sort(items, {}, id);
  };
  sort_by(share.particles, &ParticleState::id);
  for (auto& members : share.groups) sort_by(members, &GroupMember::particle);
  IdRows rows(ranks, share.particles);
  share.particles = rows.deliver(std::move(share.particles), &ParticleState::id);
  share.groups = rows.deliver(std::move(share.groups));
  return rows;
}

std::size_t index_of_id(const std::vector<ParticleState>& beads, ParticleId id) {
  const auto span = static_cast<std::size_t>(beads.back().id - beads.front().id);
  if (span + 1 == beads.size()) return id - beads.front().id;
  return std::ranges::lower_bound(beads, id, {}, &ParticleState::id) - beads.begin();
}

}  // namespace seston
