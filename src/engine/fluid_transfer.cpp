#include "src/engine/fluid_transfer.hpp"

#include "kernels/core/threads.hpp"
#include "kernels/fluid/link_mask.hpp"

namespace seston {
namespace {

NodePieces one_piece(const NodeStore& nodes, const Region& part, int group) {
  NodePieces piece(nodes.device(), nodes.precision());
  piece.add({part.first - nodes.lattice().block.first, part.size}, group);
  return piece;
}

void download(const NodeStore& nodes, const Region& part, int group,
              std::vector<std::byte>& bytes) {
  bytes.resize(part.volume() * group_bytes(nodes.precision(), group));
  const NodePieces piece = one_piece(nodes, part, group);
  if (!nodes.device().is_gpu()) return nodes.pack(piece, bytes.data());
  const Buffer<std::byte> staged(nodes.device(), bytes.size());
  nodes.pack(piece, staged.data());
  staged.download(bytes);
}

template <class From, class To>
std::vector<std::byte> converted(const std::vector<std::byte>& bytes, int group, double factor) {
  const auto convert = [&]<class Old, class New>(Old, New, const auto& rule) {
    const std::span old(reinterpret_cast<const Old*>(bytes.data()), bytes.size() / sizeof(Old));
    std::vector<std::byte> result(old.size() * sizeof(New));
    std::ranges::transform(old, reinterpret_cast<New*>(result.data()), rule);
    return result;
  };
  using Real = typename To::Real;
  if (group == conserved_group)
    return convert(typename From::Real{}, Real{},
                   [&](double value) { return Real(value * factor); });
  return convert(typename From::Pair{}, typename To::Pair{}, [&](const typename From::Pair& pair) {
    typename From::Real a = 0;
    typename From::Real b = 0;
    From::unpack(pair, a, b);
    const double ratio = factor * To::scale / From::scale;
    return To::pack(Real(a * ratio), Real(b * ratio));
  });
}

std::vector<std::uint8_t> find_solids(const NodeStore& nodes, const std::uint32_t* link_masks,
                                      const Region& part) {
  std::vector<std::uint8_t> solid(part.volume());
  if (link_masks == nullptr) return solid;
  const Lattice& lattice = nodes.lattice();
  const Region local{part.first - lattice.block.first, part.size};
  const Index first = lattice.index(local.first);
  std::vector<std::uint32_t> words(lattice.index(local.end() - Int3{1, 1, 1}) + 1 - first);
  nodes.device().copy(words.data(), link_masks + first, words.size() * sizeof(words[0]),
                      Stream::compute);
  nodes.device().wait();
  for (Index n = 0; n < solid.size(); ++n)
    solid[n] = is_solid(words.data(), lattice.index(local.node(n)) - first) ? 1 : 0;
  return solid;
}

}  // namespace

void save_slab(const NodeStore& nodes, const Region& part, FluidSlab& slab) {
  slab.precision = nodes.precision();
  slab.region = part;
  for (int group = 0; group < nodes.layout().groups(); ++group)
    download(nodes, part, group, slab.*slab_groups[group]);
}

void load_slab(NodeStore& nodes, const FluidSlab& slab, double factor) {
  for (int group = 0; group < nodes.layout().groups(); ++group) {
    const std::vector<std::byte>& bytes = slab.*slab_groups[group];
    if (bytes.empty()) continue;  // kinetic modes that were not kept begin in equilibrium
    Buffer<std::byte> staged(nodes.device());
    with_format(slab.precision, [&]<class From>(From) {
      with_format(nodes.precision(), [&]<class To>(To) {
        if (factor == 1 && std::is_same_v<From, To>) return staged.upload(bytes);
        staged.upload(converted<From, To>(bytes, group, factor));
      });
    });
    nodes.unpack(one_piece(nodes, slab.region, group), staged.data());
  }
}

FluidFrame read_frame(const NodeStore& nodes, const std::uint32_t* link_masks, const Region& part,
                      const Model& model) {
  std::vector<std::byte> bytes;
  download(nodes, part, conserved_group, bytes);
  FluidFrame frame{part, std::vector<double>(part.volume()), std::vector<Double3>(part.volume()),
                   find_solids(nodes, link_masks, part)};
  const Units& units = model.units;
  const double density_unit = units.mass / (units.length * units.length * units.length);
  with_format(nodes.precision(), [&]<class Format>(Format) {
    const auto* const values =
        reinterpret_cast<const Conserved<typename Format::Real>*>(bytes.data());
    cpu::parallel_for(part.volume(), cpu::min_items_per_thread, [&](Index first, Index end) {
      for (Index n = first; n < end; ++n) {
        if (frame.solid[n] != 0) continue;
        const double density = 1 + double{values[n].excess};
        const Double3 momentum = values[n].momentum.template as<double>() + model.fluid->force / 2;
        frame.density[n] = density * density_unit;
        frame.velocity[n] = momentum * (units.velocity() / density);
      }
    });
  });
  return frame;
}

}  // namespace seston
