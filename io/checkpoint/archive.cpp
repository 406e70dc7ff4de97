// Writing and verifying archives.
#include "io/checkpoint/archive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <sstream>

#include "decomposition/communicator.hpp"
#include "io/checksum.hpp"
#include "io/shared_files.hpp"
#include "seston/version.hpp"

namespace seston {
namespace {

using hdf5::Shape;
using hdf5::Slab;

constexpr hsize_t verified_piece_bytes = 1 << 25;

/// Adds the checksum of a slab, one run of adjacent items at a time.
void add_to_sum(ArchiveArray& array, const Slab& slab, const void* data) {
  const Shape& shape = array.dataset.shape();
  const std::size_t axes = slab.size.size();
  const std::size_t item_bytes = array.dataset.item_bytes(axes);
  const std::size_t items = hdf5::volume(slab.size);
  for (std::size_t item = 0; item < items; item += slab.size.back()) {
    std::uint64_t offset = 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const hsize_t index = item / hdf5::volume(slab.size, axis + 1) % slab.size[axis];
      offset = offset * shape[axis] + slab.first[axis] + index;
    }
    const auto* run = static_cast<const std::byte*>(data) + item * item_bytes;
    array.sum += checksum({run, slab.size.back() * item_bytes}, offset * item_bytes);
  }
}

/// The checksum of the values on all ranks, with the array's type and shape.
std::uint64_t total_sum(const ArchiveArray& array, const Communicator& ranks) {
  const hid_t type = array.dataset.type();
  const std::string form = fmt::format("{}{} {}", H5Tget_class(type) == H5T_FLOAT ? 'f' : 'i',
                                       H5Tget_size(type), fmt::join(array.dataset.shape(), " "));
  return ranks.sum(array.sum) + checksum(form);
}

Shape with_rows(const Communicator& ranks, std::size_t count, const Shape& row) {
  return hdf5::stacked(ranks.sum(count), row);
}

std::string line(std::string_view kind, std::uint64_t sum, std::string_view name) {
  return fmt::format("{} {:016x} {}\n", kind, sum, name);
}

DamagedCheckpoint damage(const FilePath& path, const RunError& error) {
  return DamagedCheckpoint{fmt::format("{} is damaged: {}", path.string(), error.what())};
}

/// Runs a part of reading, in which any failure means that the file is damaged.
template <class Work>
auto reading(const FilePath& path, const Work& work) {
  try {
    return work();
  } catch (const RunError& error) {
    throw damage(path, error);
  }
}

}  // namespace

ArchiveWriter::ArchiveWriter(const FilePath& path, const Communicator& ranks)
    : file_(path, hdf5::File::Mode::create, ranks) {
  add_integer("format_version", checkpoint_format_version);
  file_.set_string("/", "seston_version", version());
}

void ArchiveWriter::add_integer(const std::string& name, std::int64_t value) {
  file_.set_number("/", name, value);
  contents_ += line("integer", value, name);
}

void ArchiveWriter::add_real(const std::string& name, double value) {
  file_.set_number("/", name, value);
  contents_ += line("real", std::bit_cast<std::uint64_t>(value), name);
}

void ArchiveWriter::add_text(const std::string& name, std::string_view text) {
  file_.write_text(name, text);
  contents_ += line("text", checksum(text), name);
}

void ArchiveWriter::add_rows(const std::string& name, hid_t type, const Shape& row,
                             std::size_t count, const void* data) {
  ArchiveArray array = begin_array(name, type, with_rows(ranks(), count, row));
  write(array, hdf5::rows(ranks().sum_before(count), count), data);
  end_array(array);
}

ArchiveArray ArchiveWriter::begin_array(const std::string& name, hid_t type, const Shape& shape) {
  return {name, file_.create_array(name, type, shape)};
}

void ArchiveWriter::write(ArchiveArray& array, const Slab& slab, const void* data) {
  add_to_sum(array, slab, data);
  array.dataset.write(slab, data);
  file_.start_sync();
}

void ArchiveWriter::end_array(const ArchiveArray& array) {
  contents_ += line("array", total_sum(array, ranks()), array.name);
}

void ArchiveWriter::finish() {
  file_.write_text("contents", contents_);
  file_.set_number("/", "checksum", checksum(contents_));
  file_.close();
}

ArchiveReader::ArchiveReader(const FilePath& path, const Communicator& ranks) try
    : ArchiveReader(path, probe(path, ranks), {}) {
} catch (const RunError& error) {
  throw damage(path, error);
}

Communicator ArchiveReader::probe(const FilePath& path, const Communicator& ranks) {
  ranks.on_first_rank([&] {
    try {
      refresh_names(path.folder().actual());
      std::byte first{};
      PlainFile(path, PlainFile::Mode::read).read(0, {&first, 1});
    } catch (const RunError& error) {
      throw InputError(error.what());
    }
    // One rank tries all the metadata first, as damage met in a collective read can hang.
    const ArchiveReader alone(path, MPI_COMM_SELF, {});
    for (const auto& [name, entry] : alone.contents_) {
      if (entry.kind == "integer" || entry.kind == "real") alone.file_.number<double>(name);
      if (entry.kind == "text" || entry.kind == "array") alone.file_.open(name);
    }
  });
  try {
    require_shared(path, ranks);
  } catch (const RunError& error) {
    throw InputError(error.what());  // The file is not damaged.
  }
  return ranks;
}

ArchiveReader::ArchiveReader(const FilePath& path, const Communicator& ranks, Unchecked)
    : path_(path), file_(path, hdf5::File::Mode::read, ranks) {
  const auto format = file_.number<std::int64_t>("format_version");
  if (format > checkpoint_format_version) {
    throw InputError(
        fmt::format("{} has format version {}, and Seston {} reads version {}. Use a later Seston.",
                    path.string(), format, version(), checkpoint_format_version));
  }
  const std::string contents = file_.read_text("contents");
  fingerprint_ = file_.number<std::uint64_t>("checksum");
  if (checksum(contents) != fingerprint_) throw RunError("its list of contents fails the checksum");

  std::istringstream lines(contents);
  Entry entry;
  std::string name;
  while (lines >> entry.kind >> std::hex >> entry.checksum && std::getline(lines.ignore(), name)) {
    contents_[name] = entry;
  }
}

void ArchiveReader::expect(const std::string& name, std::uint64_t sum) const {
  reading(path_, [&] {
    if (!has(name) || contents_.at(name).checksum != sum) {
      throw RunError(fmt::format("{} fails its checksum", name));
    }
  });
}

std::int64_t ArchiveReader::integer(const std::string& name) const {
  const auto value = reading(path_, [&] { return file_.number<std::int64_t>(name); });
  expect(name, value);
  return value;
}

double ArchiveReader::real(const std::string& name) const {
  const auto value = reading(path_, [&] { return file_.number<double>(name); });
  expect(name, std::bit_cast<std::uint64_t>(value));
  return value;
}

std::string ArchiveReader::text(const std::string& name) const {
  std::string value = reading(path_, [&] { return file_.read_text(name); });
  expect(name, checksum(value));
  return value;
}

Shape ArchiveReader::shape(const std::string& name) const {
  return reading(path_, [&] { return file_.open(name).shape(); });
}

void ArchiveReader::read_rows(const std::string& name, hid_t type, const Shape& row,
                              std::size_t count, void* data) const {
  ArchiveArray array = begin_array(name, type, with_rows(ranks(), count, row));
  read(array, hdf5::rows(ranks().sum_before(count), count), data);
  end_array(array);
}

ArchiveArray ArchiveReader::begin_array(const std::string& name, hid_t type,
                                        const Shape& shape) const {
  return reading(path_, [&] {
    ArchiveArray array{name, file_.open(name)};
    if (array.dataset.shape() != shape || H5Tequal(array.dataset.type(), type) <= 0) {
      throw RunError(fmt::format("{} has the wrong shape or type", name));
    }
    return array;
  });
}

void ArchiveReader::read(ArchiveArray& array, const Slab& slab, void* data) const {
  reading(path_, [&] { array.dataset.read(slab, data); });
  add_to_sum(array, slab, data);
}

void ArchiveReader::end_array(const ArchiveArray& array) const {
  expect(array.name, total_sum(array, ranks()));
}

void ArchiveReader::verify() const {
  for (const auto& [name, entry] : contents_) verify_entry(name, entry);
}

void ArchiveReader::verify_entry(const std::string& name, const Entry& entry) const {
  if (entry.kind == "integer") integer(name);
  if (entry.kind == "real") real(name);
  if (entry.kind == "text") text(name);
  if (entry.kind != "array") return;

  ArchiveArray array{name, reading(path_, [&] { return file_.open(name); })};
  Slab share{{}, array.dataset.shape()};
  if (share.size.empty()) throw damage(path_, RunError(name + " is no longer an array"));
  if (share.size.size() > 1) share.size.pop_back();  // A row is whole words; a value may not be.
  share.first.resize(share.size.size(), 0);
  const ItemRange rows = ranks().own_range(share.size[0]);
  share.first[0] = rows.first;
  share.size[0] = rows.size;

  const std::size_t item_bytes =
      std::max<std::size_t>(array.dataset.item_bytes(share.size.size()), 1);
  std::vector<std::byte> buffer;
  hdf5::for_each_piece(ranks(), share, verified_piece_bytes / item_bytes, [&](const Slab& piece) {
    buffer.resize(hdf5::volume(piece.size) * item_bytes);
    read(array, piece, buffer.data());
  });
  end_array(array);
}

}  // namespace seston
