// Connected components by hooking and pointer jumping: Shiloach and Vishkin, J. Algorithms 3, 57
// (1982). Each bead points to one with a lower id, and in the end to the lowest of its set.
#include "src/analysis/molecules.hpp"

#include <tuple>
#include <utility>

#include "decomposition/communicator.hpp"

namespace seston {
namespace {

using Numbers = std::vector<std::int64_t>;

/// A bead's parent, and the sum of the bonds' shifts on the way from there to the bead.
struct Link {
  ParticleId parent;
  Int3 shift{};

  bool operator==(const Link&) const = default;
  auto key() const { return std::tuple(parent, shift.x, shift.y, shift.z); }
};

/// A value for the row of a bead.
template <class T>
struct Message {
  ParticleId to;
  T value;
};

class Forest {
 public:
  /// `shifts` is empty, or has one for each bond end.
  Forest(const Communicator& ranks, const IdRows& rows, const LocalSnapshot& share,
         const std::vector<Int3>& shifts = {})
      : ranks_(ranks), rows_(rows), beads_(share.particles) {
    for (const ParticleState& bead : beads_) links_.push_back({bead.id});
    while (hook(share.groups[bond_kind], shifts)) {
      while (jump()) {
      }
    }
  }

  /// For each row, the size of the set that it is the root of, or 0.
  Numbers sizes() const {
    std::vector<Message<std::int64_t>> messages;
    for (const Link& link : links_) {
      if (messages.empty() || messages.back().to != link.parent)
        messages.push_back({link.parent, 0});
      ++messages.back().value;
    }
    Numbers sizes(beads_.size());
    for (const auto& [to, count] : post(std::move(messages))) sizes[row(to)] += count;
    return sizes;
  }

  std::vector<Int3> shifts() const {
    std::vector<Int3> shifts(links_.size());
    std::ranges::transform(links_, shifts.begin(), &Link::shift);
    return shifts;
  }

  /// For each row, the value that its parent's row has.
  template <class T>
  std::vector<T> of_parents(const std::vector<T>& values) const {
    return rows_.look_up(links_, &Link::parent, [&](ParticleId id) { return values[row(id)]; });
  }

 private:
  template <class T>
  std::vector<Message<T>> post(std::vector<Message<T>> messages) const {
    return ranks_.deliver(std::move(messages),
                          [&](const Message<T>& letter) { return rows_.rank_of(letter.to); });
  }

  std::size_t row(ParticleId id) const { return index_of_id(beads_, id); }
  bool on_any_rank(bool is_so) const { return ranks_.max(std::int64_t{is_so ? 1 : 0}) != 0; }

  /// Points each root to the lowest root that a bond leads to. Returns whether any had one.
  bool hook(const std::vector<GroupMember>& ends, const std::vector<Int3>& shifts) {
    std::vector<Message<Link>> messages;
    messages.reserve(ends.size());
    for (std::size_t k = 0; k < ends.size(); ++k) {
      messages.push_back({ends[k].partner(), links_[row(ends[k].particle)]});
      if (!shifts.empty()) messages.back().value.shift += shifts[k];
    }
    std::vector<Message<Link>> hooks;
    for (const auto& [to, offer] : post(std::move(messages))) {
      const Link& own = links_[row(to)];
      if (offer.parent < own.parent)
        hooks.push_back({own.parent, {offer.parent, offer.shift - own.shift}});
    }
    hooks = post(std::move(hooks));
    for (const auto& [root, offer] : hooks)
      links_[row(root)] = std::ranges::min(links_[row(root)], offer, {}, &Link::key);
    return on_any_rank(!hooks.empty());
  }

  /// Points each bead to its parent's parent. Returns whether that changed any.
  bool jump() {
    const std::vector<Link> before = std::exchange(links_, of_parents(links_));
    for (std::size_t i = 0; i < links_.size(); ++i) links_[i].shift += before[i].shift;
    return on_any_rank(before != links_);
  }

  const Communicator& ranks_;
  const IdRows& rows_;
  const std::vector<ParticleState>& beads_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Int3> sum_along_bonds(const Communicator& ranks, const IdRows& rows,
                                  const LocalSnapshot& share, const std::vector<Int3>& shifts) {
  return Forest(ranks, rows, share, shifts).shifts();
}

ChainDistribution distribute_chains(const Communicator& ranks, const IdRows& rows,
                                    const LocalSnapshot& share) {
  const Forest forest(ranks, rows, share);
  const Numbers sizes = forest.sizes();
  const auto is_chain = [](std::int64_t size) { return size > 1 && size <= max_chain_beads; };
  std::int64_t beads = 0;
  std::int64_t largest = 0;
  for (const std::int64_t size : sizes) {
    beads += is_chain(size) ? size : 0;
    largest = std::max(largest, size);
  }

  const std::int64_t beads_per_rank = ranks.sum(beads) / ranks.size() + 1;
  auto before = static_cast<std::int64_t>(ranks.sum_before(beads));
  Numbers holders(sizes.size(), ChainDistribution::no_chain);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!is_chain(sizes[i])) continue;
    holders[i] = before / beads_per_rank;
    before += sizes[i];
  }
  holders = forest.of_parents(holders);
  return {{holders.begin(), holders.end()},
          ranks.sum(std::ranges::count_if(sizes, is_chain)),
          ranks.max(largest)};
}

}  // namespace seston
