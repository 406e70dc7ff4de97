// Signals that ask a run to stop.
#pragma once

#include <array>
#include <csignal>
#include <string_view>

namespace seston {

/// While one exists, SIGUSR1, SIGTERM and SIGINT are only noted, and a file that outgrows its
/// limit gives an error in place of SIGXFSZ. One may be made within the life of another.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// The number of a signal that this process has received, or 0.
  int received() const;

 private:
  std::array<struct sigaction, 4> earlier_{};
};

/// The name of a signal that stops a run or, for 0, of the command that does.
std::string_view stop_cause(int signal);

}  // namespace seston
