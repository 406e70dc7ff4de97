// Formatting the progress of a run.
#include "src/run/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace seston {

void Log::erase_bar() {
  if (bar_is_drawn_) *stream_ << "\r\033[K" << std::flush;
  bar_is_drawn_ = false;
}

void Log::say(std::string_view text) {
  if (stream_ == nullptr || text.empty()) return;
  erase_bar();
  *stream_ << text << (text.ends_with('\n') ? "" : "\n") << std::flush;
}

void Log::progress(std::int64_t step, std::int64_t last_step, double seconds) {
  if (first_step_ < 0) {
    first_step_ = step;
    first_seconds_ = shown_seconds_ = seconds;
  }
  const double elapsed = seconds - first_seconds_;
  const double interval = progress_bar_ ? 0.15 : std::clamp(elapsed / 5, 2.0, 600.0);
  if (stream_ == nullptr || step == first_step_ || seconds - shown_seconds_ < interval) return;
  shown_seconds_ = seconds;

  const double done = static_cast<double>(step) / static_cast<double>(last_step);
  const double rate = static_cast<double>(step - first_step_) / elapsed;
  const std::string text =
      fmt::format("step {} of {} ({}%), {:.{}f} steps/s, {} left", step, last_step,
                  static_cast<int>(100 * done), rate, rate < 100 ? 2 : 0,
                  format_duration(std::ceil(static_cast<double>(last_step - step) / rate)));
  if (!progress_bar_) return say(text);
  constexpr std::size_t line_width = 79;
  constexpr int bar_width = 16;
  const std::string filled(static_cast<std::size_t>(bar_width * done), '#');
  *stream_ << '\r' << fmt::format("[{:.<{}}] {}", filled, bar_width, text).substr(0, line_width)
           << "\033[K" << std::flush;
  bar_is_drawn_ = true;
}

std::string format_duration(double seconds) {
  if (seconds < 60) return fmt::format("{:.3g} s", seconds);
  const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e18));
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} d {:02} h", whole / 86400, whole / 3600 % 24);
}

}  // namespace seston
