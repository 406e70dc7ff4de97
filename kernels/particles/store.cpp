#include "kernels/particles/store.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "kernels/particles/reorder.hpp"

namespace seston {

ParticleStore::ParticleStore(Device& device, const Space& space, const LocalSnapshot& share,
                             const Features& features)
    : space_(space),
      features_(features),
      half_bond_count_(share.half_bonds.size() + 2 * share.angle_ends.size()),
      position_(device),
      velocity_(device),
      identity_(device),
      listing_(device),
      impulse_(device),
      mask_(device),
      compact_positions_(device),
      next_compact_positions_(device),
      bonds_(device),
      spare_bonds_(device),
      partner_ids_(device),
      partner_indices_(device),
      directors_(device),
      spare_directors_(device),
      held_velocities_(device),
      spare_held_velocities_(device),
      cells_(device) {
  const std::vector<ParticleState>& particles = share.particles;
  reserve(particles.size());
  own_count_ = static_cast<Index>(particles.size());

  if (has_bonds()) {
    std::vector<Span> spans;
    std::vector<BondWord> partners;
    spans.reserve(particles.size());
    partners.reserve(half_bond_count_);
    const auto add = [&](ParticleId other, std::uint64_t type) {
      partners.push_back({std::uint64_t(other), type});
    };
    auto bond = share.half_bonds.begin();
    auto angle = share.angle_ends.begin();
    for (const ParticleState& particle : particles) {
      const auto first = static_cast<Index>(partners.size());
      for (; bond != share.half_bonds.end() && bond->particle == particle.id; ++bond)
        add(bond->partner, bond->type);
      for (; angle != share.angle_ends.end() && angle->particle == particle.id; ++angle)
        for (const ParticleId other : {angle->first, angle->second})
          add(other, BondWord::angle_code(*angle));
      spans.push_back({first, static_cast<Index>(partners.size()) - first});
    }
    bonds_.upload(spans);
    partner_ids_.upload(partners);
  }

  Buffer<ParticleState> batch(device);
  for (Index first = 0; first < own_count_; first += particle_batch) {
    const Index count = std::min(particle_batch, own_count_ - first);
    batch.upload(std::span(particles).subspan(first, count));
    for_each(device, count, ImportStates{batch.data(), arrays(), first});
  }
}

ParticleArrays ParticleStore::arrays() const {
  return {view<FixedPosition>(position_),
          view<Double3>(velocity_),
          view<Identity>(identity_),
          view<ListEntry>(listing_),
          view<Impulse>(impulse_),
          view<StencilMask>(mask_),
          compact_positions_.data(),
          next_compact_positions_.data(),
          bonds_.data(),
          partner_ids_.data(),
          partner_indices_.data(),
          directors_.data(),
          held_velocities_.data()};
}

void ParticleStore::reserve(std::size_t count) {
  if (count <= capacity_) return;
  if (count > max_rank_particles)
    throw std::length_error("a rank holds more than 2^30 particles; use more ranks");
  // An odd number of 256-byte lines keeps the stripes from falling on the same cache sets.
  const std::size_t capacity = ((capacity_ == 0 ? count : count + count / 32) / 64 + 1) * 64 + 32;
  for (Table* table : {&position_, &velocity_, &identity_, &listing_, &impulse_}) {
    Table larger(device(), stripes * capacity);
    for (std::size_t k = 0; k < stripes; ++k) {
      device().copy(larger.data() + k * capacity, table->data() + k * capacity_,
                    own_count_ * sizeof(std::uint64_t), Stream::compute);
    }
    *table = std::move(larger);
  }
  capacity_ = capacity;
  if (features_.has_masks) mask_.reserve(stripes * capacity);
  if (features_.has_directors) {
    directors_.reserve(capacity, own_count_);
    spare_directors_.reserve(capacity);
  }
  if (features_.has_held_velocities) {
    held_velocities_.reserve(capacity, own_count_);
    spare_held_velocities_.reserve(capacity);
  }
  compact_positions_.reserve(capacity, own_count_);
  next_compact_positions_.reserve(capacity);
  if (!has_bonds()) return;
  bonds_.reserve(capacity, own_count_);
  spare_bonds_.reserve(capacity);
}

ParticleStore::Arrivals ParticleStore::admit(Index arriving, Index departing) {
  const Arrivals arrivals{own_count_, static_cast<Index>(half_bond_count_)};
  reserve(std::size_t{own_count_} + arriving);
  own_count_ += arriving;
  departed_count_ += departing;
  half_bond_count_ += std::size_t{arriving} * max_bonds();
  if (half_bond_count_ > max_rank_half_bonds)
    throw std::length_error("a rank holds more than 2^31 bond ends; use more ranks");
  partner_ids_.reserve(half_bond_count_, arrivals.first_half_bond);
  return arrivals;
}

void ParticleStore::sort(const CellGrid& grid, std::uint64_t* half_bonds_used) {
  cells_.sort(own_count_, grid.size(), OwnCellKeys{view<FixedPosition>(position_), grid}, 1);
  own_count_ -= std::exchange(departed_count_, 0);
  ghost_count_ = 0;
  const Index* const order = cells_.view().items;

  // The impulses, listings and partners' places are all out of date, so their memory is free.
  partner_indices_.reserve(half_bond_count_);
  for_each(device(), own_count_,
           ReorderParticles{arrays(), order, space_, view<FixedPosition>(impulse_),
                            view<Identity>(listing_), spare_directors_.data(),
                            spare_held_velocities_.data(), spare_bonds_.data(),
                            partner_indices_.data(), Pool(half_bonds_used, 0)});
  std::swap(position_, impulse_);
  std::swap(identity_, listing_);
  std::swap(directors_, spare_directors_);
  std::swap(held_velocities_, spare_held_velocities_);
  std::swap(bonds_, spare_bonds_);
  std::swap(partner_ids_, partner_indices_);
  partner_indices_.reserve(half_bond_count_);

  std::swap(velocity_, impulse_);
  for_each(device(), own_count_, ReorderVelocities{view<Double3>(impulse_), order, arrays()});
}

void ParticleStore::set_ghost_count(Index count) {
  reserve(std::size_t{own_count_} + count);
  ghost_count_ = count;
}

Buffer<Index> ParticleStore::id_order() const {
  static_assert(offsetof(Identity, id) == 0, "the first stripe holds the ids");
  Buffer<Index> order(device(), own_count_);
  device().argsort(identity_.data(), order.data(), own_count_,
                   std::bit_width(std::uint64_t{max_particle_id}));
  return order;
}

LocalSnapshot ParticleStore::ends(const Index* places, Index count) const {
  if (!has_bonds() || count == 0) return {};
  const Buffer<Index> counts(device(), count);
  for_each(device(), count, CountHalfBonds{bonds_.data(), places, counts.data()});
  device().inclusive_scan(counts.data(), count);
  std::vector<HalfBond> ends(counts.download_one(count - 1));
  const Buffer<HalfBond> exported(device(), ends.size());
  for_each(device(), count, ExportHalfBonds{arrays(), places, counts.data(), exported.data()});
  exported.download(ends);

  LocalSnapshot share;
  std::size_t bonds = 0;
  for (std::size_t k = 0; k < ends.size(); ++k) {
    const HalfBond end = ends[k];
    const BondWord word{0, std::uint64_t(end.type)};
    if (word.is_angle()) {
      share.angle_ends.push_back({end.particle, end.partner, ends[++k].partner, word.angle_type(),
                                  word.is_vertex() ? 1 : 0});
    } else {
      ends[bonds++] = end;
    }
  }
  ends.resize(bonds);
  for (auto first = ends.begin(); first != ends.end();) {
    const auto is_its = [id = first->particle](const HalfBond& end) { return end.particle == id; };
    first = std::ranges::sort(first, std::find_if_not(first, ends.end(), is_its), {},
                              [](const HalfBond& end) { return std::pair(end.partner, end.type); });
  }
  share.half_bonds = std::move(ends);
  return share;
}

}  // namespace seston
