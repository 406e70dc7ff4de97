#include "src/engine/fluid_transfer.hpp"

#include "kernels/cpu/threads.hpp"

namespace seston {
namespace {

PieceList one_piece(const NodeStore& nodes, const Region& part, bool is_stress) {
  PieceList piece(nodes.device(), nodes.precision());
  piece.add({part.first - nodes.lattice().block.first, part.size}, is_stress);
  return piece;
}

void download(const NodeStore& nodes, const Region& part, bool is_stress,
              std::vector<std::byte>& bytes) {
  bytes.resize(part.volume() * piece_bytes(nodes.precision(), is_stress));
  const PieceList piece = one_piece(nodes, part, is_stress);
  if (!nodes.device().is_gpu()) return nodes.pack(piece, bytes.data());
  const Buffer<std::byte> staged(nodes.device(), bytes.size());
  nodes.pack(piece, staged.data());
  staged.download(bytes);
}

void upload(NodeStore& nodes, const Region& part, bool is_stress,
            const std::vector<std::byte>& bytes) {
  const Buffer<std::byte> staged(nodes.device(), bytes);
  nodes.unpack(one_piece(nodes, part, is_stress), staged.data());
}

template <class From, class To>
FluidSlab converted(const FluidSlab& slab, Precision precision, double factor) {
  using Real = typename To::Real;
  const std::size_t count = slab.region.volume();
  FluidSlab result{precision, slab.region,
                   std::vector<std::byte>(count * piece_bytes(precision, false)),
                   std::vector<std::byte>(count * piece_bytes(precision, true))};
  const auto* const numbers = reinterpret_cast<const typename From::Real*>(slab.conserved.data());
  for (std::size_t k = 0; k < 4 * count; ++k)
    reinterpret_cast<Real*>(result.conserved.data())[k] = Real(numbers[k] * factor);

  const auto* const pairs = reinterpret_cast<const typename From::Pair*>(slab.stress.data());
  const double stress_factor = factor * To::scale / From::scale;
  for (std::size_t k = 0; k < 3 * count; ++k) {
    typename From::Real a = 0;
    typename From::Real b = 0;
    From::unpack(pairs[k], a, b);
    reinterpret_cast<typename To::Pair*>(result.stress.data())[k] =
        To::pack(Real(a * stress_factor), Real(b * stress_factor));
  }
  return result;
}

}  // namespace

void save_slab(const NodeStore& nodes, const Region& part, FluidSlab& slab) {
  slab.precision = nodes.precision();
  slab.region = part;
  download(nodes, part, false, slab.conserved);
  download(nodes, part, true, slab.stress);
}

void load_slab(NodeStore& nodes, const FluidSlab& slab, double factor) {
  if (slab.precision == nodes.precision() && factor == 1) {
    upload(nodes, slab.region, false, slab.conserved);
    upload(nodes, slab.region, true, slab.stress);
    return;
  }
  with_format(slab.precision, [&]<class From>(From) {
    with_format(nodes.precision(), [&]<class To>(To) {
      load_slab(nodes, converted<From, To>(slab, nodes.precision(), factor), 1);
    });
  });
}

FluidFrame read_frame(const NodeStore& nodes, const Region& part, const Model& model) {
  std::vector<std::byte> bytes;
  download(nodes, part, false, bytes);
  FluidFrame frame{part, std::vector<double>(part.volume()), std::vector<Double3>(part.volume())};
  const Units& units = model.units;
  const double density_unit = units.mass / (units.length * units.length * units.length);
  with_format(nodes.precision(), [&]<class Format>(Format) {
    const auto* const values =
        reinterpret_cast<const Conserved<typename Format::Real>*>(bytes.data());
    cpu::share_out(part.volume(), cpu::light_items, [&](Index first, Index end) {
      for (Index n = first; n < end; ++n) {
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
