// A CSV file with a row for each logged step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "decomposition/communicator.hpp"
#include "io/plain_file.hpp"
#include "io/results/result_file.hpp"

namespace seston {

/// What a run that resumes expects of its table.
struct TableExpectation {
  std::vector<std::string> columns{};  ///< Those after `step` that it will write, if any.
  bool may_lack_columns = true;
  std::int64_t first_new_step = 0;  ///< It writes the rows from this step on, again if need be.
  std::string known_row;            ///< What TableFile::last_row() once gave, if anything.
};

/// The first column is `step`. Rank 0 writes, and keeps a copy in a file without a name. If
/// another program replaces, rewrites or removes the table, that copy restores it.
class TableFile : public ResultFile {
 public:
  /// Throws InputError unless an existing file is a table that the run can continue.
  static void check(const FilePath& path, const TableExpectation& expected,
                    const Communicator& ranks);

  /// Drops the rows after `step`, and one that is incomplete, from an existing file. Returns the
  /// last step that is left, or -1.
  static std::int64_t truncate(const FilePath& path, std::int64_t step,
                               const std::string& known_row, const Communicator& ranks);

  /// Opens the file to append to it, or makes it. `columns` are those after `step`. A file that
  /// lacks some of them, or is formatted otherwise, is rewritten atomically with all its rows.
  /// Their new cells are nan.
  TableFile(FilePath path, const std::vector<std::string>& columns, const Communicator& ranks);

  /// Writes each value with the fewest digits that give it back exactly.
  void append(std::int64_t step, const std::vector<double>& values);

  /// The header and the last row, as a table of their own. Empty if there is no row.
  std::string last_row() const;

  std::int64_t last_step() const override { return last_step_; }
  void publish() override;
  void commit() override;
  void close() override { commit(); }

 private:
  void open(const std::vector<std::string>& columns);
  void copy_rows(const std::vector<std::string>& columns);
  void restore_if_changed();

  FilePath path_;
  Communicator ranks_;
  std::string header_;
  std::string last_line_;
  std::optional<PlainFile> file_;
  std::optional<PlainFile> copy_;
  std::uint64_t size_ = 0;
  std::int64_t last_step_ = -1;
};

}  // namespace seston
