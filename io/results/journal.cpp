// A journal is a header, then records of an extent and its bytes.
#include "io/results/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

#include "io/checksum.hpp"
#include "io/plain_file.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

constexpr std::uint64_t record_bytes = 1 << 20;

struct Header {
  std::uint64_t file_size = 0;
  Extent witness;
  std::uint64_t witness_checksum = 0;
  std::uint64_t records_checksum = 0;
  std::uint64_t min_size = 0;  ///< A shorter file was cut by someone else.
};

template <class T>
std::span<std::byte> bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

/// Whatever lies past the end of the file reads as zeros.
std::string read_extent(const PlainFile& file, const Extent& extent) {
  std::string bytes(std::min(extent.size, record_bytes), '\0');
  file.read(extent.offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

/// Calls `use` on each record, and returns the checksum of all.
template <class Use>
std::uint64_t read_records(const PlainFile& journal, const Use& use) {
  std::uint64_t sum = 0;
  Extent extent;
  for (std::uint64_t at = sizeof(Header); !journal.read(at, bytes_of(extent)).empty();) {
    const std::string bytes = read_extent(journal, {at + sizeof extent, extent.size});
    use(extent.offset, bytes);
    sum += checksum(bytes) + extent.offset;
    at += sizeof extent + bytes.size();
  }
  return sum;
}

}  // namespace

FilePath journal_of(const FilePath& file) { return file.folder() / (file.name() + ".journal"); }

void write_journal(const FilePath& file, std::vector<Extent> data, bool shrinking) {
  const PlainFile source(file, PlainFile::Mode::read);
  Header header{source.size(), data.front(), checksum(read_extent(source, data.front()))};
  std::ranges::sort(data, {}, &Extent::offset);
  if (!shrinking) header.min_size = data.back().offset + data.back().size;
  data.push_back({header.file_size, 0});

  replace_file(journal_of(file), [&](PlainFile& draft) {
    std::uint64_t written = sizeof header;
    std::uint64_t done = 0;
    for (const Extent& skipped : data) {
      while (done < skipped.offset) {
        Extent extent{done, std::min(skipped.offset - done, record_bytes)};
        const std::string bytes = read_extent(source, extent);
        draft.write(written, bytes_of(extent));
        draft.write(written + sizeof extent, std::as_bytes(std::span(bytes)));
        header.records_checksum += checksum(bytes) + extent.offset;
        written += sizeof extent + extent.size;
        done += extent.size;
      }
      done = std::max(done, skipped.offset + skipped.size);
    }
    draft.write(0, bytes_of(header));
  });
}

void roll_back(const FilePath& file) {
  if (is_present(journal_of(file)) && is_present(file)) {
    const PlainFile journal(journal_of(file), PlainFile::Mode::read);
    Header header;
    if (journal.read(0, bytes_of(header)).size() != sizeof header ||
        read_records(journal, [](std::uint64_t, const std::string&) {}) !=
            header.records_checksum) {
      throw RunError(fmt::format("{} is damaged. Remove it to try {} as it is.",
                                 journal_of(file).string(), file.name()));
    }
    PlainFile target(file, PlainFile::Mode::update);
    if (checksum(read_extent(target, header.witness)) == header.witness_checksum) {
      if (target.size() < header.min_size) {
        throw RunError(
            fmt::format("{} has lost its end: it has {} of {} bytes. "
                        "Restore it, or move it away to go on in a new file.",
                        file.string(), target.size(), header.min_size));
      }
      read_records(journal, [&](std::uint64_t offset, const std::string& bytes) {
        target.write(offset, std::as_bytes(std::span(bytes)));
      });
      target.resize(header.file_size);
      target.sync();
    }
  }
  remove_file(journal_of(file));
}

}  // namespace seston
