// The shapes and the centres of chains, each of which one rank holds whole.
#pragma once

#include "kernels/analysis/correlation.hpp"

namespace seston {

/// A range of members. Those of a linear chain go from one end to the other.
struct Chain {
  Index first;
  Index count;
  bool is_linear;
};

struct ChainMember {
  Index state;  ///< The index into ChainView::states.
  Index chain;
  Int3 shift;  ///< Added to its image, this puts it beside the beads that it is bonded to.
  double mass;
};

struct ChainView {
  const Chain* chains;
  const ChainMember* members;
  const ParticleState* states;
  Double3* offsets;  ///< Each member's position relative to the first of its chain.
  Unwrapping unwrap;
  double shear_velocity;

  struct Centre {
    Double3 offset;
    Double3 velocity;
    double mass;
  };

  SESTON_HD Centre centre(const Chain& chain) const {
    Centre sum{};
    for (Index k = chain.first; k < chain.first + chain.count; ++k) {
      sum.offset += offsets[k] * members[k].mass;
      const ParticleState& bead = states[members[k].state];
      const int side = bead.image.y + members[k].shift.y - head(chain).image.y;
      sum.velocity += (bead.velocity + Double3{side * shear_velocity, 0, 0}) * members[k].mass;
      sum.mass += members[k].mass;
    }
    return {sum.offset / sum.mass, sum.velocity / sum.mass, sum.mass};
  }

  SESTON_HD const ParticleState& head(const Chain& chain) const {
    return states[members[chain.first].state];
  }
};

struct UnwrapChains {
  ChainView view;

  SESTON_HD void operator()(Index k) const {
    const ChainMember member = view.members[k];
    const ParticleState& bead = view.states[member.state];
    const ParticleState& head = view.head(view.chains[member.chain]);
    view.offsets[k] =
        view.unwrap(bead.position - head.position, bead.image + member.shift - head.image);
  }
};

struct ChainPoints {
  ChainView view;
  AffineFlow flow;
  PhasePoint* points;

  SESTON_HD void operator()(Index c) const {
    const ParticleState& head = view.head(view.chains[c]);
    const ChainView::Centre centre = view.centre(view.chains[c]);
    const double height = view.unwrap(head.position, {}).y + centre.offset.y;  // in the head's box
    points[c] = {view.unwrap(head.position, head.image) + centre.offset,
                 centre.velocity - flow.at(height)};
  }
};

struct ChainExtents {
  enum Term { gyration, end_to_end, linear, term_count };

  ChainView view;

  SESTON_HD std::array<double, term_count> operator()(Index c) const {
    const Chain chain = view.chains[c];
    const Index last = chain.first + chain.count - 1;
    const ChainView::Centre centre = view.centre(chain);
    double moment = 0;
    for (Index k = chain.first; k <= last; ++k)
      moment += view.members[k].mass * squared(view.offsets[k] - centre.offset);
    const double is_linear = chain.is_linear ? 1 : 0;
    return {moment / centre.mass, is_linear * squared(view.offsets[last]), is_linear};
  }
};

/// A member's part of Kirkwood's 1 / Rh, the sum of 1 / r over all ordered pairs, over N^2.
struct InverseDistances {
  static constexpr std::size_t term_count = 1;

  ChainView view;

  SESTON_HD std::array<double, term_count> operator()(Index k) const {
    const Chain chain = view.chains[view.members[k].chain];
    const Double3 own = view.offsets[k];
    double sum = 0;
    for (Index other = chain.first; other < k; ++other) {
      const double r2 = squared(view.offsets[other] - own);
      if (r2 > 0) sum += 1 / sqrt(r2);
    }
    return {2 * sum / (double(chain.count) * chain.count)};
  }
};

}  // namespace seston
