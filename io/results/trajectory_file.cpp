// The groups and datasets of trajectory.h5md and bodies.h5md.
#include "io/results/trajectory_file.hpp"

#include <algorithm>

#include "decomposition/communicator.hpp"
#include "seston/version.hpp"

namespace seston {
namespace {

using hdf5::File;
using hdf5::type_of;

const std::string particles_group = "/particles/trajectory";
const std::string position = particles_group + "/position/value";
const std::string velocity = particles_group + "/velocity/value";
const std::string image = particles_group + "/image/value";
const std::string heading = particles_group + "/heading/value";
const std::string orientation = particles_group + "/orientation/value";
const std::string angular_velocity = particles_group + "/angular_velocity/value";
const std::string edges = particles_group + "/box/edges/value";
const std::string shear_offset = particles_group + "/box/shear_offset/value";

/// Writes an array of which each rank has the next rows.
template <class T>
void write_rows(File& file, const std::string& name, const std::vector<T>& values,
                const hdf5::Shape& row = {}) {
  const hsize_t count = values.size() / hdf5::volume(row);
  const hdf5::Shape shape = hdf5::stacked(file.ranks().sum(count), row);
  file.create_array(name, type_of<T>(), shape)
      .write(hdf5::rows(file.ranks().sum_before(count), count), values.data());
}

void write_metadata(File& file, const TrajectoryHeader& header) {
  file.set_numbers<std::int32_t>("/h5md", "version", {1, 1});
  file.set_string("/h5md/author", "name", "unknown");
  file.set_string("/h5md/creator", "name", "Seston");
  file.set_string("/h5md/creator", "version", version());
  file.write_texts("/parameters/species_names", header.type_names);

  const std::string box = particles_group + "/box";
  const Double3& origin = *header.box.origin;
  constexpr std::size_t width = 8;
  std::string boundary;
  for (int a = 0; a < 3; ++a)
    boundary.append(header.box.periodic[a] ? "periodic" : "none").resize(width * (a + 1));
  file.set_number<std::int32_t>(box, "dimension", 3);
  file.set_attribute(box, "boundary", hdf5::string_type(width, H5T_CSET_ASCII), {3},
                     boundary.data());
  file.set_numbers<double>(box, "origin", {origin.x, origin.y, origin.z});
}

void write_identities(File& file, const TrajectoryHeader& header, const LocalSnapshot& share) {
  const auto column = [&](const auto& get) {
    std::vector<decltype(get(ParticleState{}))> values;
    values.reserve(share.particles.size());
    for (const ParticleState& particle : share.particles) values.push_back(get(particle));
    return values;
  };
  write_rows(file, particles_group + "/id", column([](const auto& p) { return p.id; }));
  write_rows(file, particles_group + "/species", column([](const auto& p) { return p.type; }));
  const auto type_mass = [&](const auto& p) { return header.type_masses[p.type]; };
  write_rows(file, particles_group + "/mass",
             header.rows == Rows::bodies ? header.masses : column(type_mass));
}

void write_bonds(File& file, const TrajectoryHeader& header, const LocalSnapshot& share) {
  std::vector<ParticleId> pairs;
  std::vector<std::int32_t> types;
  for (const GroupMember& end : share.groups[bond_kind]) {
    if (end.particle > end.partner()) continue;
    pairs.insert(pairs.end(), {end.particle, end.partner()});
    types.push_back(static_cast<std::int32_t>(end.type));
  }
  if (file.ranks().sum(types.size()) == 0) return;
  write_rows(file, "/connectivity/bonds", pairs, {2});
  write_rows(file, "/parameters/bond_types", types);
  file.write_texts("/parameters/bond_names", header.bond_names);
  hobj_ref_t group{};
  hdf5::check(H5Rcreate(&group, file.id(), particles_group.c_str(), H5R_OBJECT, -1));
  file.set_attribute("/connectivity/bonds", "particles_group", H5T_STD_REF_OBJ, {}, &group);
}

SeriesLayout layout_of(const TrajectoryHeader& header) {
  return TrajectoryFile::layout(header.rows, bool(header.shear_offset));
}

hdf5::Shape frame_shape(const std::string& name, hsize_t count) {
  if (name == shear_offset) return {};
  if (name == edges) return {3};
  return {count, name == orientation ? 4U : 3U};
}

/// Creates those series for `count` rows that the file lacks.
void add_series(File& file, const TrajectoryHeader& header, hsize_t count) {
  const SeriesLayout layout = layout_of(header);
  for (const std::string& name : layout.values) {
    if (file.has(name)) continue;
    file.create_series(name, name == image ? type_of<std::int32_t>() : type_of<double>(),
                       frame_shape(name, count), header.planned_frames);
    if (name == position) continue;
    const std::string element = name.substr(0, name.rfind('/'));
    file.link(layout.steps, element + "/step");
    file.link(layout.times, element + "/time");
  }
}

void build(File& file, const TrajectoryHeader& header, const LocalSnapshot& share) {
  add_series(file, header, file.ranks().sum(share.particles.size()));
  write_metadata(file, header);
  write_identities(file, header, share);
  write_bonds(file, header, share);
}

/// Adds what a file of an earlier version lacks, with the shear's offset for the frames it has.
void complete(File& file, const TrajectoryHeader& header) {
  const bool lacks_offset = header.shear_offset && !file.has(shear_offset);
  add_series(file, header, file.open(position).shape()[1]);
  if (!lacks_offset) return;
  const hdf5::Dataset series = file.open(layout_of(header).steps);
  std::vector<std::int64_t> steps(series.shape()[0]);
  series.read(hdf5::rows(0, steps.size()), steps.data());
  std::vector<double> values(steps.size());
  std::ranges::transform(steps, values.begin(), header.shear_offset);
  hdf5::Dataset offsets = file.open(shear_offset);
  file.reserve((values.size() + offsets.chunk_shape()[0]) * sizeof(double));
  offsets.resize(values.size());
  offsets.write_whole(values.data());
}

}  // namespace

Rows particle_rows(const Case& settings) {
  const auto swims = [](const ParticleType& type) { return type.thrust != 0; };
  return std::ranges::any_of(settings.types, swims) ? Rows::swimmers : Rows::beads;
}

SeriesLayout TrajectoryFile::layout(Rows rows, bool is_sheared) {
  SeriesLayout layout{particles_group + "/position/step",
                      particles_group + "/position/time",
                      {position, velocity, image, edges}};
  if (rows == Rows::swimmers) layout.values.push_back(heading);
  if (rows == Rows::bodies)
    layout.values.insert(layout.values.end(), {orientation, angular_velocity});
  if (is_sheared) layout.values.push_back(shear_offset);
  return layout;
}

TrajectoryFile::TrajectoryFile(const FilePath& path, const TrajectoryHeader& header,
                               const std::function<LocalSnapshot()>& particles,
                               const Communicator& ranks)
    : SeriesFile(path, layout_of(header),
                 {header.case_text, header.planned_frames,
                  [&](File& file) { build(file, header, particles()); },
                  [&](File& file) { complete(file, header); }},
                 ranks),
      box_size_(*header.box.size),
      rows_(header.rows),
      shear_offset_(header.shear_offset) {}

TrajectoryFile::~TrajectoryFile() { wait_for_rows(); }

ParticleFrame TrajectoryFile::append(std::int64_t step, double time, ParticleFrame frame) {
  add_frame(step, time);
  const hdf5::Slab on_one_rank = hdf5::rows(0, ranks().rank() == 0 ? 1 : 0);
  write(edges, on_one_rank, &box_size_);
  if (shear_offset_) {
    const double offset = shear_offset_(step);
    write(shear_offset, on_one_rank, &offset);
  }
  std::swap(in_flight_, frame);
  const auto start = [&](const std::string& name, const auto& values) {
    start_rows(name, in_flight_.first_row, values.size(), values.data());
  };
  start(position, in_flight_.position);
  start(velocity, in_flight_.velocity);
  start(image, in_flight_.image);
  if (rows_ == Rows::swimmers) start(heading, in_flight_.heading);
  if (rows_ == Rows::bodies) {
    start(orientation, in_flight_.orientation);
    start(angular_velocity, in_flight_.angular_velocity);
    finish_rows();  // only one file at a time may have rows on their way
  }
  return frame;
}

}  // namespace seston
