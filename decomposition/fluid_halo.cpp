#include "decomposition/fluid_halo.hpp"

namespace seston {
namespace {

/// The block's own layers on one side, or the halo's layers beyond them.
Region layers(const Lattice& lattice, const Int3& side, const Int3& depth, bool beyond) {
  Region region{{}, lattice.block.size};
  for (int a = 0; a < 3; ++a) {
    if (side[a] == 0) continue;
    const int face = side[a] < 0 ? 0 : lattice.block.size[a];
    region.first[a] = (side[a] < 0) == beyond ? face - depth[a] : face;
    region.size[a] = depth[a];
  }
  return region;
}

}  // namespace

FluidHalo::FluidHalo(const Domain& domain, const Lattice& lattice, const NodeLayout& layout)
    : exchange_(domain, Channel::fluid_halo, "fluid halo in flight"),
      outgoing_(domain.device, layout.precision),
      incoming_(domain.device, layout.precision) {
  // Across a Lees-Edwards boundary, every block of a row gets the whole row's layers, once.
  const auto carries = [](const Route& route) {
    return route.to >= 0 && !(route.slides && route.box_shift.x != 0);
  };
  const auto depth_of = [&](int group) {
    return group == conserved_group ? lattice.halo : Int3{1, 1, 1};
  };
  Exchange::Counts sent;
  for (const Route& route : domain.routes.outgoing()) {
    std::size_t& bytes = sent.emplace_back();
    for (int group = 0; carries(route) && group < layout.groups(); ++group)
      bytes += outgoing_.add(layers(lattice, route.way, depth_of(group), false), group);
  }
  Exchange::Counts received;
  for (const Route& route : domain.routes.incoming()) {
    std::size_t& bytes = received.emplace_back();
    for (int group = 0; carries(route) && group < layout.groups(); ++group) {
      Region region = layers(lattice, -route.way, depth_of(group), true);
      if (route.slides) {
        const Region sender = domain.grid.block(route.from);
        region.first.x = sender.first.x - lattice.block.first.x;
        region.size.x = sender.size.x;
      }
      bytes += incoming_.add(region, group, route.slides ? route.box_shift.y : 0);
    }
  }
  exchange_.plan(sent, received, 1);
}

void FluidHalo::start(const NodeStore& nodes) {
  if (outgoing_.bytes() == 0) return;
  nodes.pack(outgoing_, exchange_.outbox());
  exchange_.start();
  is_under_way_ = true;
}

void FluidHalo::finish(NodeStore& nodes) {
  if (!std::exchange(is_under_way_, false)) return;
  exchange_.finish();
  nodes.unpack(incoming_, exchange_.inbox());
}

BoundaryAndInterior split_block(const Lattice& lattice) {
  BoundaryAndInterior parts;
  Region rest{{}, lattice.block.size};
  for (int a = 2; a >= 0; --a) {
    if (lattice.halo[a] == 0) continue;
    // Along x, a part that is not a whole number of sectors would waste memory traffic.
    const int thickness = a == 0 ? 2 * Lattice::row_alignment : lattice.halo[a];
    int inner = rest.size[a] - thickness - lattice.halo[a];
    if (a == 0) inner -= inner % thickness;
    if (inner <= 0) {
      parts.boundary.push_back(rest);
      return parts;
    }
    Region low = rest;
    Region high = rest;
    low.size[a] = thickness;
    high.first[a] = thickness + inner;
    high.size[a] = rest.size[a] - high.first[a];
    parts.boundary.insert(parts.boundary.end(), {low, high});
    rest.first[a] = thickness;
    rest.size[a] = inner;
  }
  parts.interior = rest;
  return parts;
}

}  // namespace seston
