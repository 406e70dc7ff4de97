#include "src/analysis/chains.hpp"

#include "kernels/core/launch.hpp"
#include "src/engine/engine.hpp"

namespace seston {
namespace {

/// Lists the members of whole chains by following their bonds, without relying on image flags. The
/// result depends on the bonds alone, so it is the same at every step and on any rank.
class ChainWalk {
 public:
  /// Both lists are in id order.
  ChainWalk(const Model& model, const LeesEdwardsOffset& slide,
            const std::vector<ParticleState>& beads, const std::vector<GroupMember>& ends)
      : model_(model),
        slide_(slide),
        beads_(beads),
        first_partner_(1, 0),
        is_listed_(beads.size()) {
    auto end = ends.begin();
    for (const ParticleState& bead : beads) {
      for (; end != ends.end() && end->particle == bead.id; ++end) {
        const auto partner = static_cast<Index>(index_of_id(beads, end->partner()));
        if (partners_.size() == first_partner_.back() || partners_.back() != partner)
          partners_.push_back(partner);
      }
      first_partner_.push_back(partners_.size());
    }
    for (Index bead = 0; bead < beads.size(); ++bead) {
      if (!is_listed_[bead] && !partners_of(bead).empty()) add_chain(bead);
    }
  }

  std::vector<Chain> chains;
  std::vector<ChainMember> members;

 private:
  std::span<const Index> partners_of(Index bead) const {
    return {partners_.data() + first_partner_[bead], partners_.data() + first_partner_[bead + 1]};
  }

  void add_chain(Index lowest) {
    const auto first = static_cast<Index>(members.size());
    walk_from(lowest);
    const auto count = static_cast<Index>(members.size() - first);
    std::vector<Index> tips;
    bool has_branch = false;
    for (const ChainMember& member : std::span(members).subspan(first)) {
      if (partners_of(member.state).size() == 1) tips.push_back(member.state);
      has_branch = has_branch || partners_of(member.state).size() > 2;
    }
    const bool is_linear = !has_branch && !tips.empty();
    if (is_linear && tips.front() != lowest) {
      for (; members.size() > first; members.pop_back()) is_listed_[members.back().state] = false;
      walk_from(tips.front());
    }
    chains.push_back({first, count, is_linear});
  }

  /// Breadth first.
  void walk_from(Index start) {
    std::size_t next = members.size();
    for (list(start, {}); next < members.size(); ++next) {
      const ChainMember member = members[next];
      const ParticleState& from = beads_[member.state];
      for (const Index partner : partners_of(member.state)) {
        if (is_listed_[partner]) continue;
        const ParticleState& to = beads_[partner];
        list(partner, from.image + member.shift + boxes_between(from, to) - to.image);
      }
    }
  }

  /// The image of `to` that is nearest to `from`.
  Int3 boxes_between(const ParticleState& from, const ParticleState& to) const {
    FixedPosition apart = to.position - from.position;
    const int side = crossings(nearest_image(apart) - apart).y;
    apart.x += side * slide_.ticks;
    return crossings(nearest_image(apart) - apart) -
           Int3{side * static_cast<int>(slide_.whole_boxes), 0, 0};
  }

  void list(Index bead, const Int3& shift) {
    is_listed_[bead] = true;
    members.push_back(
        {bead, static_cast<Index>(chains.size()), shift, model_.types[beads_[bead].type].mass});
  }

  const Model& model_;
  LeesEdwardsOffset slide_;
  const std::vector<ParticleState>& beads_;
  std::vector<std::size_t> first_partner_;
  std::vector<Index> partners_;
  std::vector<bool> is_listed_;
};

}  // namespace

Chains::Chains(Engine& engine, BeadRows& rows, const LocalSnapshot& share)
    : engine_(engine),
      rows_(rows),
      distribution_(
          distribute_chains(engine_.ranks, IdRows(engine_.ranks, share.particles), share)),
      chains_(engine.domain.device),
      members_(engine.domain.device),
      offsets_(engine.domain.device),
      states_(engine.domain.device) {
  const auto holder = [&](const GroupMember& end) {
    return distribution_.holders[index_of_id(share.particles, end.particle)];
  };
  std::vector<GroupMember> ends = share.groups[bond_kind];
  std::erase_if(ends,
                [&](const GroupMember& end) { return holder(end) == ChainDistribution::no_chain; });
  ends = engine_.ranks.deliver(std::move(ends), holder);
  const std::vector<ParticleState> beads =
      engine_.ranks.size() == 1 ? share.particles : to_holders(share.particles);

  const ChainWalk walk(engine_.model, engine_.lees_edwards.at(engine_.clock.step), beads, ends);
  chains_.upload(walk.chains);
  members_.upload(walk.members);
  offsets_ = Buffer<Double3>(engine.domain.device, walk.members.size());
}

/// Sends each bead to the rank that holds its chain. The beads arrive in id order.
std::vector<ParticleState> Chains::to_holders(const std::vector<ParticleState>& rows) const {
  std::vector<ParticleState> beads;
  for (std::size_t i = 0; i < rows.size(); ++i)
    if (distribution_.holders[i] != ChainDistribution::no_chain) beads.push_back(rows[i]);
  return engine_.ranks.deliver(std::move(beads), [&](const ParticleState& bead) {
    return distribution_.holders[index_of_id(rows, bead.id)];
  });
}

ChainView Chains::unwrap() {
  rows_.update();
  const bool is_alone = engine_.ranks.size() == 1;
  if (!is_alone) states_.upload(to_holders(rows_.on_host()));
  const ChainView view{.chains = chains_.data(),
                       .members = members_.data(),
                       .states = is_alone ? rows_.on_device() : states_.data(),
                       .offsets = offsets_.data(),
                       .unwrap = engine_.lees_edwards.unwrapping(engine_.clock.step),
                       .shear_velocity = engine_.model.shear_velocity.value_or(0)};
  for_each(engine_.domain.device, members_.size(), UnwrapChains{view});
  return view;
}

void Chains::for_each_chain(const Visit& visit) {
  unwrap();
  const std::vector<ChainMember> members = members_.download();
  const std::vector<Double3> offsets = offsets_.download();
  for (const Chain& chain : chains_.download()) {
    visit(std::span(members).subspan(chain.first, chain.count),
          std::span(offsets).subspan(chain.first, chain.count));
  }
}

ChainSizes Chains::sizes() {
  Device& device = engine_.domain.device;
  const ChainView view = unwrap();
  const auto [gyration, end_to_end, linear] =
      engine_.ranks.sum(sum_each(device, own_count(), ChainExtents{view}));
  const auto [inverse] =
      engine_.ranks.sum(sum_each(device, members_.size(), InverseDistances{view}));
  const double length = engine_.model.units.length;
  const auto count = static_cast<double>(distribution_.chain_count);
  ChainSizes sizes{.rg2 = gyration / count * length * length,
                   .rh = inverse > 0 ? count / inverse * length : 0};
  if (linear > 0) sizes.re2 = end_to_end / linear * length * length;
  return sizes;
}

void Chains::find_centres(const AffineFlow& flow, PhasePoint* points) {
  for_each(engine_.domain.device, own_count(), ChainPoints{unwrap(), flow, points});
}

}  // namespace seston
