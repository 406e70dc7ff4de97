// A data file that lives as long as a test needs it, and a way to compare what is read from it.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <string>

#include "io/lammps/data_file.hpp"

namespace seston::lammps {

class DataFile {
 public:
  explicit DataFile(const std::string& text, std::optional<std::string> style = {},
                    Int3 copies = {1, 1, 1}, bool is_rigid = false)
      : source{fmt::format("{}seston-{}-{}.data", testing::TempDir(), getpid(), fmt::ptr(this)),
               std::move(style), copies, is_rigid} {
    std::ofstream(source.file, std::ios::binary) << text;
  }
  DataFile(const DataFile&) = delete;
  ~DataFile() { std::filesystem::remove(source.file); }

  Share read(int index = 0, int count = 1) const {
    return read_share(source, summarize(source), index, count);
  }

  const LammpsSource source;
};

/// Every atom, bond end and angle end as a line of text.
inline std::multiset<std::string> rows_of(const Share& share) {
  std::multiset<std::string> rows;
  const auto text = [](const auto& v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
  for (const Atom& atom : share.atoms) {
    rows.insert(fmt::format("atom {} type {} at {} moving {} image {}", atom.id, atom.type,
                            text(atom.position), text(atom.velocity), text(atom.image)));
  }
  for (const GroupMember& end : share.groups[bond_kind]) {
    rows.insert(fmt::format("bond {} {} type {}", end.particle, end.partner(), end.type));
  }
  for (const GroupMember& end : share.groups[angle_kind]) {
    rows.insert(fmt::format("{} {} {} {} type {}", end.slot != 0 ? "vertex" : "arm", end.particle,
                            end.others[0], end.others[1], end.type));
  }
  return rows;
}

}  // namespace seston::lammps
