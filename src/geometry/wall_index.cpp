#include "src/geometry/wall_index.hpp"

#include <numeric>
#include <utility>

#include "kernels/core/threads.hpp"
#include "kernels/fluid/lattice.hpp"
#include "src/geometry/near_cells.hpp"

namespace seston {
namespace {

/// Bins are as wide as the reach, unless a rank would then hold many more than this.
constexpr double max_bins = 1 << 22;

WallView lay_out_bins(const UnitCell& domain, const Block& part, double reach) {
  WallView view{.box = domain.box, .periodic = domain.periodic};
  for (double width = reach;; width *= 1.125) {
    for (int a = 0; a < 3; ++a) {
      const int bins = view.bins[a] = int(std::clamp(domain.box[a] / width, 1.0, 0x1p24));
      int first = int(std::floor((part.low[a] - touching) / domain.box[a] * bins));
      int last = int(std::floor((part.high[a] + touching) / domain.box[a] * bins));
      if (!domain.periodic[a]) {
        first = std::clamp(first, 0, bins - 1);
        last = std::clamp(last, 0, bins - 1);
      }
      view.held.size[a] = std::min(last + 1 - first, bins);
      view.held.first[a] = view.held.size[a] == bins ? 0 : (first % bins + bins) % bins;
    }
    const auto [x, y, z] = view.held.size.as<double>();
    if (x * y * z <= max_bins) return view;
  }
}

/// The held bins, as bars that lie inside the box.
std::vector<Region> bars_in_box(const WallView& view) {
  std::vector<Region> bars;
  for_each_node({{}, {2, 2, 2}}, [&](const Int3& is_wrapped) {
    Region part = view.held;
    for (int a = 0; a < 3; ++a) {
      const int beyond = std::max(view.held.end()[a] - view.bins[a], 0);
      part.size[a] = is_wrapped[a] != 0 ? beyond : part.size[a] - beyond;
      if (is_wrapped[a] != 0) part.first[a] = 0;
    }
    if (part.volume() > 0) std::ranges::copy(bars_of(part), std::back_inserter(bars));
  });
  return bars;
}

struct BinLists {
  std::vector<Index> starts;
  std::vector<PieceCopy> copies{};
};

BinLists list_copies(const Solids& solids, const WallView& view, double reach) {
  const Double3 spacing{view.box.x / view.bins.x, view.box.y / view.bins.y,
                        view.box.z / view.bins.z};
  const double margin = 1.001 * reach + touching;
  const std::vector<Region> bars = bars_in_box(view);
  struct Found {
    std::vector<Index> bins;
    std::vector<PieceCopy> copies;
  };
  std::vector<Found> found(bars.size());
  BinLists lists{std::vector<Index>(view.held.volume() + 1)};
  cpu::parallel_for(bars.size(), 1, [&](Index first, Index end) {
    for (Index n = first; n < end; ++n) {
      const auto keep = [&](const Int3& bin, const PieceList& near) {
        found[n].bins.push_back(view.held_index(bin));
        found[n].copies.insert(found[n].copies.end(), near.copies, near.copies + near.count);
        lists.starts[view.held_index(bin) + 1] = near.count;
      };
      for_each_near_cell(solids, bars[n],
                         {.spacing = spacing,
                          .radius = norm(spacing) / 2 + margin,
                          .half = spacing / 2 + all_axes(margin),
                          .is_wanted = [](const Int3& /*bin*/) { return true; },
                          .visit = keep});
    }
  });
  if (!std::in_range<Index>(
          std::accumulate(lists.starts.begin(), lists.starts.end(), std::size_t{0}))) {
    throw RunError(
        "too many triangles are within the particles' reach; coarsen the mesh, or use more ranks");
  }
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  lists.copies.resize(lists.starts.back());
  for (Found& of_bar : found) {
    const PieceCopy* next = of_bar.copies.data();
    for (const Index bin : of_bar.bins) {
      const Index count = lists.starts[bin + 1] - lists.starts[bin];
      std::copy_n(next, count, &lists.copies[lists.starts[bin]]);
      next += count;
    }
    of_bar = {};
  }
  return lists;
}

/// Holds only the layers from `low` to `high`.
void narrow(VoxelAxis& axis, double low, double high) {
  int first = axis.slice_at(low);
  int last = axis.slice_at(high);
  if (last - first + 1 >= axis.slices) {
    first = 0;
    last = axis.slices - 1;
  }
  const auto layer = [&](int slice) {
    return std::clamp(axis.first_layer + axis.fold(slice).number, 0, axis.layers - 1);
  };
  const int turns = axis.fold(last).turns - axis.fold(first).turns;
  axis.first_held = layer(first);
  axis.held = std::min(layer(last) + turns * axis.layers + 1 - layer(first), axis.layers);
}

}  // namespace

WallIndex::WallIndex(Device& device, const Solids& solids, const Double3& low, const Double3& high,
                     double reach)
    : view_(lay_out_bins(solids.domain(), {low, high}, reach)),
      near_bits_(device),
      starts_(device),
      copies_(device),
      pieces_(device) {
  BinLists lists = list_copies(solids, view_, reach);
  std::vector<std::uint32_t> near_bits(view_.held.volume() / 32 + 1);
  for (Index bin = 0; bin < view_.held.volume(); ++bin) {
    near_bits[bin / 32] |= std::uint32_t{lists.starts[bin + 1] > lists.starts[bin]} << bin % 32;
  }

  constexpr Index unused = ~Index{0};
  std::vector<Index> places(solids.pieces().size(), unused);
  std::vector<Piece> pieces;
  const Double3 margin = all_axes(1.001 * reach + touching);
  for (PieceCopy& copy : lists.copies) {
    if (places[copy.piece] == unused) {
      places[copy.piece] = pieces.size();
      pieces.push_back(solids.pieces()[copy.piece]);
      if (auto* image = std::get_if<const VoxelImage*>(&pieces.back().shape)) {
        *image = upload(**image, {low - margin, high + margin});
      }
    }
    copy.piece = places[copy.piece];
  }

  near_bits_.upload(near_bits);
  starts_.upload(lists.starts);
  copies_.upload(lists.copies);
  pieces_.upload(pieces);
  view_.near_bits = near_bits_.data();
  view_.starts = starts_.data();
  view_.copies = copies_.data();
  view_.pieces = pieces_.data();
}

const VoxelImage* WallIndex::upload(VoxelImage image, const Block& part) {
  Region held;
  Int3 layers{};
  for (int a = 0; a < 3; ++a) {
    narrow(image.axes[a], part.low[a], part.high[a]);
    held.first[a] = image.axes[a].first_held;
    held.size[a] = image.axes[a].held;
    layers[a] = image.axes[a].layers;
  }
  std::vector<std::uint8_t> voxels;
  voxels.reserve(held.volume());
  for_each_node(held, [&](const Int3& at) {
    const Int3 folded{wrapped(at.x, layers.x), wrapped(at.y, layers.y), wrapped(at.z, layers.z)};
    voxels.push_back(image.voxels[Region{{}, layers}.index(folded)]);
  });
  image.voxels = voxels_.emplace_back(pieces_.device(), voxels).data();
  return images_.emplace_back(pieces_.device(), std::vector{image}).data();
}

}  // namespace seston
