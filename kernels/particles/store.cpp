#include "kernels/particles/store.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "kernels/particles/reorder.hpp"

namespace seston {

ParticleStore::ParticleStore(Device& device, const Space& space, const LocalSnapshot& share,
                             const Features& features)
    : device_(device), space_(space), features_(features) {
  const std::vector<ParticleState>& particles = share.particles;
  for (std::size_t k = 0; k < ParticleColumns::count; ++k) {
    columns_.emplace_back(device);
    spare_columns_.emplace_back(device);
  }
  reserve(particles.size());
  own_count_ = static_cast<Index>(particles.size());

  if (has_bonds()) import_groups(share);

  Buffer<ParticleState> batch(device);
  for (Index first = 0; first < own_count_; first += particle_batch) {
    const Index count = std::min(particle_batch, own_count_ - first);
    batch.upload(std::span(particles).subspan(first, count));
    for_each(device, count, ImportStates{batch.data(), arrays(), first});
  }
}

void ParticleStore::import_groups(const LocalSnapshot& share) {
  for (const BondedKind& kind : bonded_kinds)
    bond_word_count_ += share.groups[kind].size() * (kind.size - 1);
  std::vector<Span> spans;
  std::vector<BondWord> words;
  spans.reserve(share.particles.size());
  words.reserve(bond_word_count_);
  PerKind<std::size_t> next{};
  for (const ParticleState& particle : share.particles) {
    const auto first = static_cast<Index>(words.size());
    for (const BondedKind& kind : bonded_kinds) {
      const std::vector<GroupMember>& members = share.groups[kind];
      for (std::size_t& k = next[kind]; k < members.size() && members[k].particle == particle.id;
           ++k)
        for (int n = 0; n < kind.size - 1; ++n) words.push_back(BondWord::of(kind, members[k], n));
    }
    spans.push_back({.first = first, .count = static_cast<Index>(words.size()) - first});
  }
  bonds_.upload(spans);
  partner_ids_.upload(words);
}

ColumnArrays ParticleStore::view(const Columns& columns) {
  ColumnArrays arrays;
  std::ranges::transform(columns, arrays.begin(), &Buffer<std::byte>::data);
  return arrays;
}

ParticleArrays ParticleStore::arrays() const {
  return {.position = view<FixedPosition>(position_),
          .velocity = view<Double3>(velocity_),
          .identity = view<Identity>(identity_),
          .listing = view<ListEntry>(listing_),
          .impulse = view<Impulse>(impulse_),
          .mask = view<StencilMask>(mask_),
          .compact_positions = compact_positions_.data(),
          .next_compact_positions = next_compact_positions_.data(),
          .bonds = bonds_.data(),
          .partner_ids = partner_ids_.data(),
          .partner_indices = partner_indices_.data(),
          .columns = view(columns_)};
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
  for (std::size_t k = 0; k < ParticleColumns::count; ++k) {
    const std::size_t bytes = features_.columns[k] ? ParticleColumns::value_bytes[k] : 0;
    columns_[k].reserve(capacity * bytes, own_count_ * bytes);
    spare_columns_[k].reserve(capacity * bytes);
  }
  compact_positions_.reserve(capacity, own_count_);
  next_compact_positions_.reserve(capacity);
  if (!has_bonds()) return;
  bonds_.reserve(capacity, own_count_);
  spare_bonds_.reserve(capacity);
}

ParticleStore::Arrivals ParticleStore::add_migrants(Index arriving, Index departing) {
  const Arrivals arrivals{own_count_, static_cast<Index>(bond_word_count_)};
  reserve(std::size_t{own_count_} + arriving);
  own_count_ += arriving;
  departed_count_ += departing;
  bond_word_count_ += std::size_t{arriving} * max_words();
  if (bond_word_count_ > max_rank_bond_words)
    throw std::length_error("a rank holds more than 2^31 bond words; use more ranks");
  partner_ids_.reserve(bond_word_count_, arrivals.first_bond_word);
  return arrivals;
}

void ParticleStore::sort(const CellGrid& grid, std::uint64_t* bond_words_used) {
  cells_.sort(own_count_, grid.size(), OwnCellKeys{view<FixedPosition>(position_), grid}, 1);
  own_count_ -= std::exchange(departed_count_, 0);
  ghost_count_ = 0;
  const Index* const order = cells_.view().items;

  // The impulses, list entries and partners' indices are out of date, so their memory is reused.
  partner_indices_.reserve(bond_word_count_);
  for_each(device(), own_count_,
           ReorderParticles{.from = arrays(),
                            .order = order,
                            .space = space_,
                            .position = view<FixedPosition>(impulse_),
                            .identity = view<Identity>(listing_),
                            .columns = view(spare_columns_),
                            .bonds = spare_bonds_.data(),
                            .partner_ids = partner_indices_.data(),
                            .partners = Pool(bond_words_used, 0)});
  std::swap(position_, impulse_);
  std::swap(identity_, listing_);
  std::swap(columns_, spare_columns_);
  std::swap(bonds_, spare_bonds_);
  std::swap(partner_ids_, partner_indices_);
  partner_indices_.reserve(bond_word_count_);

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

BondedGroups ParticleStore::groups(const Index* indices, Index count) const {
  if (!has_bonds() || count == 0) return {};
  const Buffer<Index> counts(device(), count);
  for_each(device(), count, CountBondWords{bonds_.data(), indices, counts.data()});
  device().inclusive_scan(counts.data(), count);
  std::vector<OwnedWord> words(counts.download_one(count - 1));
  const Buffer<OwnedWord> exported(device(), words.size());
  for_each(device(), count, ExportBondWords{arrays(), indices, counts.data(), exported.data()});
  exported.download(words);

  BondedGroups groups;
  for (auto next = words.begin(); next != words.end();) {
    const bool is_bond = next->word.is_bond();
    const BondedKind& kind = is_bond ? bond_kind : bonded_kinds[next[1].word.kind()];
    GroupMember member{.particle = next->particle,
                       .type = std::int32_t(next->word.type()),
                       .slot = is_bond ? 0 : next[1].word.slot()};
    for (int n = 0; n < kind.size - 1; ++n, ++next) member.others[n] = next->word.other;
    groups[kind].push_back(member);
  }
  return groups;
}

}  // namespace seston
