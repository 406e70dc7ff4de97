// A copy of a growing file's metadata, with which the file can be put back as it was.
//
// Appending to an HDF5 file leaves its earlier data alone, but rewrites metadata in place, and a
// writer that is killed meanwhile leaves the file unreadable. The journal holds the file's length
// and every byte that is not array data. It exists only while a writer may be at work.
#pragma once

#include <cstdint>
#include <vector>

#include "io/file_path.hpp"

namespace seston {

/// A range of bytes in a file.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

FilePath journal_of(const FilePath& file);

/// Atomically records all of `file` that lies outside `data`. The first extent of `data` must never
/// change: the journal knows its file by it. `shrinking` says that the writer will cut data off.
void write_journal(const FilePath& file, std::vector<Extent> data, bool shrinking);

/// Puts `file` back as its journal has it, and removes the journal. Does nothing without one, and
/// leaves alone a file that has been replaced since. It can be interrupted and repeated.
void roll_back(const FilePath& file);

}  // namespace seston
