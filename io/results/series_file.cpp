// Appending frames under a journal.
#include "io/results/series_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "decomposition/communicator.hpp"
#include "io/shared_files.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

using hdf5::File;
using hdf5::Shape;

/// Steps and times have many names, so their chunks stay as they are made.
constexpr hsize_t steps_in_chunk = 512;

std::vector<std::int64_t> read_steps(const File& file, const SeriesLayout& layout) {
  const hdf5::Dataset dataset = file.open(layout.steps);
  if (dataset.shape().size() != 1 || dataset.item_bytes(1) != sizeof(std::int64_t)) {
    throw RunError(fmt::format("{} is not a list of steps", layout.steps));
  }
  std::vector<std::int64_t> steps(dataset.shape()[0]);
  dataset.read(hdf5::rows(0, steps.size()), steps.data());
  return steps;
}

/// The frames up to `step`. An interrupted cut leaves zeros after them.
std::size_t frames_until(const std::vector<std::int64_t>& steps, std::int64_t step) {
  std::size_t count = 0;
  for (std::int64_t last = -1;
       count < steps.size() && last < steps[count] && steps[count] <= step;) {
    last = steps[count++];
  }
  return count;
}

/// The data of all contiguous datasets, first that of the case.
std::vector<Extent> fixed_data(const File& file) {
  std::vector<std::string> names = file.dataset_names();
  names.insert(names.begin(), "case");
  std::vector<Extent> extents;
  for (const std::string& name : names) {
    const hdf5::Dataset dataset = file.open(name);
    const haddr_t offset = H5Dget_offset(dataset.id());
    if (offset != HADDR_UNDEF) extents.push_back({offset, H5Dget_storage_size(dataset.id())});
  }
  return extents;
}

FilePath create_if_missing(const FilePath& path, const SeriesLayout& layout,
                           std::string_view case_text, const Communicator& ranks,
                           const std::function<void(File&)>& build) {
  if (ranks.on_first_rank([&] { return is_present(path); })) return path;
  ranks.on_first_rank([&] { remove_file(journal_of(path)); });
  replace_together(path, ranks, [&](const FilePath& draft) {
    File file(draft, File::Mode::create, ranks);
    hdf5::record_origin(file, case_text);
    file.create_series(layout.steps, hdf5::type_of<std::int64_t>(), {}, steps_in_chunk);
    file.create_series(layout.times, hdf5::type_of<double>(), {}, steps_in_chunk);
    build(file);
    layout.record_count(file, 0);
    file.close();
  });
  return path;
}

/// Repairs a file, and calls `read` on it. On one rank.
template <class Read>
auto read_repaired(const FilePath& path, const Read& read) {
  roll_back(path);
  try {
    return read(File(path, File::Mode::read, MPI_COMM_SELF));
  } catch (const RunError& error) {
    throw RunError(fmt::format("{} cannot be continued ({}). Move it away to go on in a new file.",
                               path.string(), error.what()));
  }
}

void fill_with_nan(hdf5::Dataset& series, File& file, hsize_t frames) {
  file.reserve((frames + series.chunk_shape()[0]) * series.item_bytes(1));
  series.resize(frames);
  const hsize_t own_frames = file.ranks().rank() == 0 ? frames : 0;
  constexpr hsize_t piece_values = 1 << 20;
  const hsize_t values = hdf5::volume(series.shape(), 1);
  hdf5::for_each_piece(
      file.ranks(), hdf5::rows(0, own_frames), piece_values / values, [&](const hdf5::Slab& piece) {
        const std::vector nans(piece.size[0] * values, std::numeric_limits<double>::quiet_NaN());
        series.write(piece, nans.data());
      });
}

void require_mpi(int code, const FilePath& path) {
  if (code == MPI_SUCCESS) return;
  std::string cause(MPI_MAX_ERROR_STRING, '\0');
  int length = 0;
  MPI_Error_string(code, cause.data(), &length);
  throw RunError(fmt::format("cannot write {}: {}", path.string(), cause.substr(0, length)));
}

}  // namespace

std::uint64_t SeriesFile::Series::address(const Shape& corner) {
  if (!addresses.contains(corner)) addresses.emplace(corner, dataset.chunk_address(corner));
  return addresses.at(corner);
}

std::uint64_t SeriesFile::Series::chunk_bytes() const {
  return hdf5::volume(chunk) * dataset.item_bytes(chunk.size());
}

std::vector<Shape> SeriesFile::Series::corners(hsize_t frames) const {
  std::vector<Shape> found{{}};
  for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
    std::vector<Shape> longer;
    for (const Shape& corner : found) {
      for (hsize_t at = 0; at < (axis == 0 ? frames : dataset.shape()[axis]); at += chunk[axis]) {
        longer.emplace_back(corner).push_back(at);
      }
    }
    found = std::move(longer);
  }
  return found;
}

std::string SeriesFile::case_of(const FilePath& path, const Communicator& ranks) {
  return ranks.on_first_rank(
      [&] { return read_repaired(path, [](const File& file) { return file.read_text("case"); }); });
}

std::int64_t SeriesFile::truncate(const FilePath& path, const SeriesLayout& layout,
                                  std::int64_t step, const Communicator& ranks) {
  return ranks.on_first_rank([&]() -> std::int64_t {
    const std::vector<std::int64_t> steps =
        read_repaired(path, [&](const File& file) { return read_steps(file, layout); });
    const std::size_t kept = frames_until(steps, step);
    if (kept == 0) {
      remove_file(path);
      return -1;
    }
    // The count of a single frame is recorded in array data, which the journal does not restore.
    if (kept < steps.size() || kept == 1) {
      SeriesFile file(path, layout, MPI_COMM_SELF, true);
      file.resize(kept);
      file.close();
    }
    return steps[kept - 1];
  });
}

SeriesFile::SeriesFile(const FilePath& path, const SeriesLayout& layout, const Contents& contents,
                       const Communicator& ranks)
    : SeriesFile(create_if_missing(path, layout, contents.case_text, ranks, contents.build), layout,
                 ranks, false) {
  if (last_step_ >= 0) on_writers([&] { upgrade(contents); });
}

SeriesFile::SeriesFile(FilePath path, SeriesLayout layout, const Communicator& ranks,
                       bool shrinking)
    : path_(std::move(path)),
      layout_(std::move(layout)),
      ranks_(ranks),
      has_single_writer_(ranks.on_first_rank([&] { return needs_single_writer(path_.folder()); })) {
  on_writers([&] { open(shrinking); });
  last_step_ = ranks.on_first_rank([&] { return last_step_; });
}

void SeriesFile::on_writers(const std::function<void()>& work) const {
  if (has_single_writer_) return ranks_.on_first_rank(work);
  work();
}

std::size_t SeriesFile::item_bytes(const std::string& name, std::size_t axes) const {
  return ranks_.on_first_rank([&] { return series_.at(name).dataset.item_bytes(axes); });
}

void SeriesFile::open(bool shrinking) {
  file_.emplace(path_, File::Mode::update, has_single_writer_ ? MPI_COMM_SELF : ranks_);
  open_series();
  const std::vector<std::int64_t> steps = read_steps(*file_, layout_);
  frames_ = steps.size();
  if (frames_ > 0) last_step_ = steps.back();
  keep_journal(shrinking);
}

void SeriesFile::open_series() {
  series_.clear();
  std::vector<std::string> names = layout_.values;
  names.insert(names.end(), {layout_.steps, layout_.times});
  for (const std::string& name : names) {
    if (!file_->has(name)) continue;  // The file is of an earlier version.
    hdf5::Dataset dataset = file_->open(name);
    const Shape chunk = dataset.chunk_shape();
    if (chunk.empty()) throw RunError(fmt::format("{} in {} cannot grow", name, path_.string()));
    series_.emplace(name, Series{std::move(dataset), chunk});
  }
}

void SeriesFile::upgrade(const Contents& contents) {
  contents.upgrade(*file_);
  std::vector<hdf5::Dataset> replaced;  // The journal relies on their data until it is renewed.
  for (const std::string& name : layout_.values) {
    hdf5::Dataset series = file_->open(name);
    if (series.shape()[0] < frames_) fill_with_nan(series, *file_, frames_);
    replaced.push_back(file_->enlarge_chunks(name, contents.planned_frames));
  }
  open_series();
  file_->sync();
  keep_journal(false);
}

void SeriesFile::wait_for_rows() {
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

SeriesFile::~SeriesFile() {
  if (rows_file_ != MPI_FILE_NULL) MPI_File_close(&rows_file_);
}

void SeriesFile::keep_journal(bool shrinking) {
  std::vector<Extent> data = fixed_data(*file_);
  for (auto& [name, series] : series_) {
    for (const Shape& corner : series.corners(frames_)) {
      data.push_back({series.address(corner), series.chunk_bytes()});
    }
  }
  file_->ranks().on_first_rank([&] { write_journal(path_, std::move(data), shrinking); });
}

void SeriesFile::resize(hsize_t frames) {
  for (auto& [name, series] : series_) series.dataset.resize(frames);
  frames_ = frames;
  published_ = false;
}

void SeriesFile::add_frame(std::int64_t step, double time) {
  finish_rows();
  on_writers([&] {
    std::uint64_t new_bytes = 0;
    for (const auto& [name, series] : series_) {
      if (frames_ % series.chunk[0] == 0)
        new_bytes += series.corners(1).size() * series.chunk_bytes();
    }
    if (new_bytes > 0) {
      file_->reserve(new_bytes);
      send_to_disk();
    }
    resize(frames_ + 1);
  });
  last_step_ = step;
  const hdf5::Slab on_one_rank = hdf5::rows(0, ranks_.rank() == 0 ? 1 : 0);
  write(layout_.steps, on_one_rank, &step);
  write(layout_.times, on_one_rank, &time);
}

void SeriesFile::write(const std::string& name, const hdf5::Slab& slab, const void* data) {
  const auto write_slab = [&](hdf5::Slab part, const void* values) {
    part.first[0] = frames_ - 1;
    series_.at(name).dataset.write(part, values);
  };
  const bool failed_before = std::exchange(failed_, true);
  if (has_single_writer_) {
    hdf5::gather_pieces(ranks_, slab, item_bytes(name, slab.size.size()), data, write_slab);
  } else {
    write_slab(slab, data);
  }
  failed_ = failed_before;
}

void SeriesFile::start_rows(const std::string& name, hsize_t first, hsize_t count,
                            const void* data) {
  if (has_single_writer_) return write(name, {{0, first}, {1, count}}, data);
  // HDF5 has no writes that return early, so these go to the chunks' addresses through MPI.
  Series& series = series_.at(name);
  const std::uint64_t row_bytes = series.dataset.item_bytes(2);
  const hsize_t frame_in_chunk = (frames_ - 1) % series.chunk[0];
  const bool failed_before = std::exchange(failed_, true);
  ranks_.collectively([&] {
    if (rows_file_ != MPI_FILE_NULL) return;
    require_mpi(MPI_File_open(ranks_.handle(), file_->mpi_path().c_str(), MPI_MODE_RDWR,
                              MPI_INFO_NULL, &rows_file_),
                path_);
  });
  for (Shape corner : series.corners(1)) {
    corner[0] = frames_ - 1 - frame_in_chunk;
    const hsize_t begin = std::clamp(corner[1], first, first + count);
    const hsize_t end = std::clamp(corner[1] + series.chunk[1], first, first + count);
    const hsize_t row = frame_in_chunk * series.chunk[1] + (begin < end ? begin - corner[1] : 0);
    const auto offset = static_cast<MPI_Offset>(series.address(corner) + row * row_bytes);
    const auto* rows = static_cast<const std::byte*>(data) + (begin - first) * row_bytes;
    const int bytes = request_bytes_.emplace_back(static_cast<int>((end - begin) * row_bytes));
    ranks_.collectively([&] {
      MPI_Request& request = requests_.emplace_back(MPI_REQUEST_NULL);
      if (bytes == 0) return;
      // The ROMIO of Open MPI 4, its choice on Lustre, lacks the collective form of this call.
      require_mpi(MPI_File_iwrite_at(rows_file_, offset, rows, bytes, MPI_BYTE, &request), path_);
    });
  }
  failed_ = failed_before;
}

void SeriesFile::finish_rows() {
  if (failed_) throw RunError(fmt::format("the last frame of {} is incomplete", path_.string()));
  if (requests_.empty()) return;
  failed_ = true;
  ranks_.collectively([&] {
    std::vector<MPI_Status> statuses(requests_.size());
    require_mpi(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses.data()),
                path_);
    for (std::size_t i = 0; i < statuses.size(); ++i) {
      int written = 0;
      MPI_Get_count(&statuses[i], MPI_BYTE, &written);
      if (request_bytes_[i] > 0 && written != request_bytes_[i]) require_mpi(MPI_ERR_IO, path_);
    }
  });
  requests_.clear();
  request_bytes_.clear();
  failed_ = false;
}

/// Full chunks go to the disk in the background, so that the next sync has little to wait for.
void SeriesFile::send_to_disk() {
  using namespace std::chrono_literals;
  if (sending_.valid() && sending_.wait_for(0s) != std::future_status::ready) return;
  sending_ = std::async(std::launch::async, [this] { file_->start_sync(); });
}

void SeriesFile::flush() {
  if (std::exchange(published_, true)) return;
  layout_.record_count(*file_, static_cast<std::int64_t>(frames_));
  file_->sync();
}

void SeriesFile::release() {
  if (sending_.valid()) sending_.wait();
  if (rows_file_ != MPI_FILE_NULL) MPI_File_close(&rows_file_);
  series_.clear();
  file_->close();
}

void SeriesFile::restore_if_replaced() {
  Communicator writers = file_->ranks();
  const bool is_in_place = writers.on_first_rank([&] {
    refresh_names(path_.folder().actual());
    return file_->plain().is_at(path_);
  });
  if (is_in_place) return;
  release();
  writers.on_first_rank([&] { warn(restore_file(path_, file_->plain())); });
  open(false);
}

void SeriesFile::publish() {
  finish_rows();
  failed_ = true;
  on_writers([&] {
    flush();
    restore_if_replaced();
  });
  failed_ = false;
}

void SeriesFile::commit() {
  publish();
  on_writers([&] { keep_journal(false); });
}

void SeriesFile::close() {
  publish();
  on_writers([&] { release(); });
  ranks_.on_first_rank([&] { remove_file(journal_of(path_)); });
}

}  // namespace seston
