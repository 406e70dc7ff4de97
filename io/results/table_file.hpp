// A CSV file with a row for each logged step.
#pragma once

#include <mpi.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/plain_file.hpp"
#include "io/results/result_file.hpp"

namespace seston {

/// The names, quoted where need be, between commas.
std::string csv_header(const std::vector<std::string>& columns);

/// The first column is `step`. Rank 0 writes.
class TableFile : public ResultFile {
 public:
  /// Drops the rows after `step`, and one that is incomplete, if the file exists. Returns the last
  /// step that is left, or -1.
  static std::int64_t cut_back(const std::filesystem::path& path, std::int64_t step,
                               MPI_Comm ranks);

  /// Opens the file to append to it, or makes it. It must have these further `columns`.
  TableFile(const std::filesystem::path& path, const std::vector<std::string>& columns,
            MPI_Comm ranks);

  /// Writes each value with the fewest digits that give it back exactly.
  void append(std::int64_t step, const std::vector<double>& values);

  std::int64_t last_step() const override { return last_step_; }
  void publish() override {}
  void commit() override;
  void close() override { commit(); }

 private:
  void append_line(const std::string& line);

  MPI_Comm ranks_;
  std::optional<PlainFile> file_;
  std::uint64_t size_ = 0;
  std::int64_t last_step_ = -1;
};

}  // namespace seston
