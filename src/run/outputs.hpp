// The result files of a run, each written at its own interval.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "io/results/table_file.hpp"
#include "src/run/run_folder.hpp"
#include "src/simulation/impl.hpp"

namespace seston {

/// All calls that use files are collective.
class Outputs {
 public:
  /// Opens the files that the case asks for.
  Outputs(Simulation& simulation, RunFolder& folder, Log& log);

  /// Adds a record to each file whose interval divides the step, unless it has that record.
  void write_due();

  /// The trigger of write_due().
  std::int64_t next_step(std::int64_t step) const;

  /// Calls ResultFile's publish, commit or close on each file.
  void each(void (ResultFile::*action)());

  /// As TableFile::last_row, for observables.csv.
  std::string last_row() const;

  /// After a failure: closes the files that can still be closed.
  void salvage();

 private:
  struct Output {
    std::int64_t period;
    std::unique_ptr<ResultFile> file;
    std::function<void()> write;
  };

  void open_observables(const RunFolder& folder);
  void open_trajectory(const RunFolder& folder, const std::string& case_text);
  void open_bodies(const RunFolder& folder, const std::string& case_text);
  void open_fields(const RunFolder& folder, const std::string& case_text);
  double time() const;
  hsize_t planned_frames(std::int64_t period) const;

  Simulation& simulation_;
  std::vector<Output> outputs_;
  const TableFile* table_ = nullptr;
};

}  // namespace seston
