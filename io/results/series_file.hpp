// An HDF5 file that grows by frames, and can be taken up again after its writer was killed.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "io/hdf5/file.hpp"
#include "io/results/journal.hpp"
#include "io/results/result_file.hpp"

namespace seston {

/// Which datasets of a kind of file have an entry for each frame.
struct SeriesLayout {
  std::string steps;
  std::string times;
  std::vector<std::string> values;
  /// Records the number of frames, where the format wants that beside the datasets' lengths.
  std::function<void(hdf5::File&, std::int64_t frames)> record_count = [](auto&, auto) {};
};

class SeriesFile : public ResultFile {
 public:
  /// Repairs the file, if it exists, and drops its frames after `step`. If none is left, it is
  /// removed. Returns the last step that is left, or -1. This can be interrupted and repeated.
  static std::int64_t cut_back(const std::filesystem::path& path, const SeriesLayout& layout,
                               std::int64_t step, MPI_Comm ranks);

  SeriesFile(const SeriesFile&) = delete;
  SeriesFile& operator=(const SeriesFile&) = delete;
  ~SeriesFile() override;

  std::int64_t last_step() const override { return last_step_; }
  void publish() override;
  void commit() override;
  void close() override;

 protected:
  using Builder = std::function<void(hdf5::File&)>;

  /// Opens the file to append to it. If it is missing it is made, atomically, and `build` creates
  /// all but the steps and times.
  SeriesFile(const std::filesystem::path& path, const SeriesLayout& layout,
             std::string_view case_text, MPI_Comm ranks, const Builder& build);

  /// Adds a frame, whose values the caller then writes.
  void add_frame(std::int64_t step, double time);

  /// Writes a slab of the last frame. Its first axis is the frame's, from 0 with length 1 or 0.
  void write(const std::string& name, hdf5::Slab slab, const void* data);

  /// Starts writing rows of the last frame, and returns. `data` is in use until the next frame
  /// is added or this one is published.
  void start_rows(const std::string& name, hsize_t first, hsize_t count, const void* data);

  /// Waits for the rows that were started.
  void finish_rows();

  /// For a destructor: waits for the rows that were started, whatever becomes of them.
  void wait_for_rows();

  MPI_Comm ranks() const { return file_.ranks(); }

 private:
  struct Series {
    hdf5::Dataset dataset;
    hdf5::Shape chunk;
    std::map<hdf5::Shape, std::uint64_t> addresses;  ///< Of the chunks, by their first corner.

    std::uint64_t address(const hdf5::Shape& corner);
    std::uint64_t chunk_bytes() const;
    std::vector<hdf5::Shape> corners(hsize_t frames) const;
  };

  SeriesFile(const std::filesystem::path& path, SeriesLayout layout, MPI_Comm ranks,
             bool shrinking);
  void resize(hsize_t frames);

  void send_to_disk();
  void keep_journal(bool shrinking);

  std::filesystem::path path_;
  SeriesLayout layout_;
  hdf5::File file_;
  std::map<std::string, Series> series_;
  hsize_t frames_ = 0;
  std::int64_t last_step_ = -1;
  bool published_ = true;
  bool failed_ = false;  ///< A frame is incomplete, so the journal must stay as it is.

  MPI_File rows_file_ = MPI_FILE_NULL;
  std::vector<MPI_Request> requests_;
  std::vector<int> request_bytes_;
  std::future<void> sending_;
};

}  // namespace seston
