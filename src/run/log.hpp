// What a run tells its user: lines of text, and its progress.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace seston {

class Log {
 public:
  /// `stream` is null on all ranks but one.
  Log(std::ostream* stream, bool progress_bar) : stream_(stream), progress_bar_(progress_bar) {}
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { erase_bar(); }

  /// Ends the last line if `text` does not. An empty text prints nothing.
  void say(std::string_view text);

  /// Redraws the progress bar, or prints a line of progress at growing intervals. `seconds` may
  /// count from any start.
  void progress(std::int64_t step, std::int64_t last_step, double seconds);

 private:
  void erase_bar();

  std::ostream* stream_;
  bool progress_bar_;
  bool bar_is_drawn_ = false;
  std::int64_t first_step_ = -1;
  double first_seconds_ = 0;
  double shown_seconds_ = 0;
};

/// Such as "0.25 s", "4 min 05 s" or "3 d 07 h".
std::string format_duration(double seconds);

}  // namespace seston
