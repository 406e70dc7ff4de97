// An HDF5 file that grows by frames, and can be resumed after its writer was killed.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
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

/// On NFS, rank 0 does all the writing after the file is made, without locks. If another program
/// replaces or removes the file, it is restored when it is next published.
class SeriesFile : public ResultFile {
 public:
  /// Repairs a file, and returns the text of the case that began it.
  static std::string case_of(const FilePath& path, const Communicator& ranks);

  /// Repairs a file, and drops its frames after `step`. If none is left, it is
  /// removed. Returns the last step that is left, or -1. This can be interrupted and repeated.
  static std::int64_t truncate(const FilePath& path, const SeriesLayout& layout, std::int64_t step,
                               const Communicator& ranks);

  SeriesFile(const SeriesFile&) = delete;
  SeriesFile& operator=(const SeriesFile&) = delete;
  ~SeriesFile() override;

  std::int64_t last_step() const override { return last_step_; }
  void publish() override;
  void commit() override;
  void close() override;

 protected:
  using Builder = std::function<void(hdf5::File&)>;

  struct Contents {
    std::string_view case_text;
    hsize_t planned_frames;  ///< By the end of the run. They decide the size of the chunks.
    Builder build;           ///< Creates all of a new file but the steps and times.
    /// Creates what a file of an earlier version lacks. A series of doubles that it leaves empty
    /// gets NaN for the frames so far.
    Builder upgrade = [](hdf5::File& /*file*/) {};
  };

  /// Opens the file to append to it. If it is missing it is made, atomically.
  SeriesFile(const FilePath& path, const SeriesLayout& layout, const Contents& contents,
             const Communicator& ranks);

  /// Adds a frame, whose values the caller then writes.
  void add_frame(std::int64_t step, double time);

  /// Writes a slab of the last frame. Its first axis is the frame's, from 0 with length 1 or 0.
  void write(const std::string& name, const hdf5::Slab& slab, const void* data);

  /// Starts writing rows of the last frame, and returns. `data` is in use until the next frame
  /// is added or this one is published.
  void start_rows(const std::string& name, hsize_t first, hsize_t count, const void* data);

  /// Waits for the rows that were started.
  void finish_rows();

  /// For a destructor: waits for the rows that were started, whatever becomes of them.
  void wait_for_rows();

  std::size_t frame_bytes(const std::string& name) const { return item_bytes(name, 1); }
  const Communicator& ranks() const { return ranks_; }

 private:
  struct Series {
    hdf5::Dataset dataset;
    hdf5::Shape chunk;
    std::map<hdf5::Shape, std::uint64_t> addresses{};  ///< Of the chunks, by their first corner.

    std::uint64_t address(const hdf5::Shape& corner);
    std::uint64_t chunk_bytes() const;
    std::vector<hdf5::Shape> corners(hsize_t frames) const;
  };

  SeriesFile(FilePath path, SeriesLayout layout, const Communicator& ranks, bool shrinking);

  std::size_t item_bytes(const std::string& name, std::size_t axes) const;

  /// Runs `work` on the ranks that have the file open.
  void on_writers(const std::function<void()>& work) const;

  // Only the ranks that have the file open may call the functions below.
  void open(bool shrinking);
  void open_series();
  void upgrade(const Contents& contents);
  void resize(hsize_t frames);
  void send_to_disk();
  void keep_journal(bool shrinking);
  void flush();
  void release();
  void restore_if_replaced();

  FilePath path_;
  SeriesLayout layout_;
  Communicator ranks_;
  bool has_single_writer_;
  std::optional<hdf5::File> file_;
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
