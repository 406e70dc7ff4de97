// The fluid's fields as a VTKHDF time series of ImageData.
#pragma once

#include <functional>
#include <string>

#include "io/results/series_file.hpp"
#include "seston/observables.hpp"

namespace seston {

/// The nodes that are written: `count` along each axis, from `first`, `stride` apart.
struct FieldGrid {
  Int3 first{};
  Int3 count{};
  int stride = 1;
  Double3 origin{};    ///< Where the first of them lies.
  double spacing = 1;  ///< Between two of them.
};

class FieldsFile : public SeriesFile {
 public:
  static const SeriesLayout& layout();

  FieldsFile(const FilePath& path, const FieldGrid& grid, std::string_view case_text,
             hsize_t planned_frames, const Communicator& ranks);

  /// Whether a file that exists holds this same grid. Collective.
  static bool holds(const FilePath& path, const FieldGrid& grid, const Communicator& ranks);

  /// Writes the nodes in this rank's `block`, asking `fetch` for parts of bounded size.
  void append(std::int64_t step, double time, const Region& block,
              const std::function<FluidFrame(const Region&)>& fetch);

 private:
  FieldGrid grid_;
  /// How often the file holds each node, along each axis. Once, if Seston 0.1 began it.
  Int3 copies_;
};

struct ImagePoints {
  Int3 count;
  Double3 origin;
  Double3 spacing;
};

/// Writes one image, with the array "solid" alone, atomically. `fetch` is asked for parts of this
/// rank's `block`. Collective.
void write_solid_image(const FilePath& path, const ImagePoints& points, std::string_view case_text,
                       const Region& block,
                       const std::function<std::vector<std::int32_t>(const Region&)>& fetch,
                       const Communicator& ranks);

}  // namespace seston
