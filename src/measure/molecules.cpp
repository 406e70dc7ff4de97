// Connected components by hooking and pointer jumping: Shiloach and Vishkin, J. Algorithms 3, 57
// (1982). Each bead points to one with a lower id, and in the end to the lowest of its set.
#include "src/measure/molecules.hpp"

#include <utility>

#include "io/ranks.hpp"

namespace seston {
namespace {

using Numbers = std::vector<std::int64_t>;

/// A number for the row of a bead.
struct Letter {
  ParticleId to;
  std::int64_t number;
};

class Forest {
 public:
  Forest(const Ranks& ranks, const IdRows& rows, const ParticleShare& share)
      : ranks_(ranks), rows_(rows), beads_(share.particles) {
    for (const ParticleState& bead : beads_) parents_.push_back(bead.id);
    while (hook(share.bond_ends)) {
      while (jump()) {
      }
    }
  }

  /// For each row, the size of the set that it is the root of, or 0.
  Numbers sizes() const {
    std::vector<Letter> letters;
    for (const ParticleId root : parents_) {
      if (letters.empty() || letters.back().to != root) letters.push_back({root, 0});
      ++letters.back().number;
    }
    Numbers sizes(beads_.size());
    for (const Letter& letter : post(std::move(letters))) sizes[row(letter)] += letter.number;
    return sizes;
  }

  /// For each row, the number that its parent's row has.
  Numbers of_parents(const Numbers& numbers) const {
    std::vector<Letter> letters(beads_.size());
    for (std::size_t i = 0; i < beads_.size(); ++i) letters[i] = {parents_[i], beads_[i].id};
    letters = post(std::move(letters));
    for (Letter& letter : letters) letter = {letter.number, numbers[row(letter)]};
    Numbers answers(beads_.size());
    for (const Letter& letter : post(std::move(letters))) answers[row(letter)] = letter.number;
    return answers;
  }

 private:
  std::vector<Letter> post(std::vector<Letter> letters) const {
    return ranks_.deliver(std::move(letters),
                          [&](const Letter& letter) { return rows_.rank_of(letter.to); });
  }

  std::size_t row(const Letter& letter) const { return place_of(beads_, letter.to); }
  bool on_any_rank(bool is_so) const { return ranks_.max(std::int64_t{is_so ? 1 : 0}) != 0; }

  /// Points each root to the lowest root that a bond leads to. Returns whether any had one.
  bool hook(const std::vector<BondEnd>& ends) {
    std::vector<Letter> letters;
    letters.reserve(ends.size());
    for (const BondEnd& end : ends)
      letters.push_back({end.partner, parents_[place_of(beads_, end.particle)]});
    std::vector<Letter> hooks;
    for (const Letter& letter : post(std::move(letters))) {
      const ParticleId root = parents_[row(letter)];
      if (letter.number < root) hooks.push_back({root, letter.number});
    }
    hooks = post(std::move(hooks));
    for (const Letter& letter : hooks)
      parents_[row(letter)] = std::min(parents_[row(letter)], letter.number);
    return on_any_rank(!hooks.empty());
  }

  /// Points each bead to its parent's parent. Returns whether that changed any.
  bool jump() {
    const Numbers before = std::exchange(parents_, of_parents(parents_));
    return on_any_rank(before != parents_);
  }

  const Ranks& ranks_;
  const IdRows& rows_;
  const std::vector<ParticleState>& beads_;
  Numbers parents_;
};

}  // namespace

std::size_t place_of(const std::vector<ParticleState>& beads, ParticleId id) {
  const auto span = static_cast<std::size_t>(beads.back().id - beads.front().id);
  if (span + 1 == beads.size()) return id - beads.front().id;
  return std::ranges::lower_bound(beads, id, {}, &ParticleState::id) - beads.begin();
}

ChainDeal deal_chains(const Ranks& ranks, const IdRows& rows, const ParticleShare& share) {
  const Forest forest(ranks, rows, share);
  const Numbers sizes = forest.sizes();
  const auto is_chain = [](std::int64_t size) { return size > 1 && size <= most_chain_beads; };
  std::int64_t beads = 0;
  std::int64_t largest = 0;
  for (const std::int64_t size : sizes) {
    beads += is_chain(size) ? size : 0;
    largest = std::max(largest, size);
  }

  const std::int64_t beads_a_rank = ranks.sum(beads) / ranks.count() + 1;
  auto before = static_cast<std::int64_t>(sum_before(ranks.communicator(), beads));
  Numbers holders(sizes.size(), ChainDeal::no_chain);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!is_chain(sizes[i])) continue;
    holders[i] = before / beads_a_rank;
    before += sizes[i];
  }
  holders = forest.of_parents(holders);
  return {{holders.begin(), holders.end()},
          ranks.sum(std::ranges::count_if(sizes, is_chain)),
          ranks.max(largest)};
}

}  // namespace seston
