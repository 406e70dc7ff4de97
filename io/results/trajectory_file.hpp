// The trajectory of particles or of rigid bodies, as H5MD 1.1 (de Buyl et al., Comput. Phys.
// Commun. 185, 1546, 2014).
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/results/series_file.hpp"
#include "seston/case.hpp"
#include "seston/observables.hpp"

namespace seston {

/// What the rows are, which decides what a frame has besides positions, velocities and images.
enum class Rows { beads, swimmers, bodies };
Rows particle_rows(const Case& settings);

/// What stays the same in all frames.
struct TrajectoryHeader {
  std::string case_text;
  BoxSettings box;
  std::vector<std::string> type_names{};
  std::vector<double> type_masses{};
  std::vector<std::string> bond_names{};
  Rows rows = Rows::beads;
  std::vector<double> masses{};  ///< The masses of this rank's rows, unless their types give them.
  hsize_t planned_frames = 1;
  std::function<double(std::int64_t step)> shear_offset{};  ///< Empty without shear.
};

class TrajectoryFile : public SeriesFile {
 public:
  static SeriesLayout layout(Rows rows = Rows::beads, bool is_sheared = false);

  /// For a new file, `particles` is asked for this rank's share, in id order across the ranks.
  TrajectoryFile(const FilePath& path, const TrajectoryHeader& header,
                 const std::function<LocalSnapshot()>& particles, const Communicator& ranks);
  ~TrajectoryFile() override;

  /// Starts writing `frame`, and returns without waiting. Returns the previous frame, so that its
  /// memory can be reused.
  ParticleFrame append(std::int64_t step, double time, ParticleFrame frame);

 private:
  Double3 box_size_;
  Rows rows_;
  std::function<double(std::int64_t step)> shear_offset_;
  ParticleFrame in_flight_;
};

}  // namespace seston
