// Sample n is compared at the lags whose stride divides n. So it is needed until 8 times its
// largest stride have passed, and only four samples are kept for each doubling.
#include "src/analysis/correlator.hpp"

#include <fmt/format.h>

#include "kernels/core/launch.hpp"
#include "src/analysis/stored_sums.hpp"

namespace seston {
namespace {

constexpr std::int64_t reach = 8;
const hdf5::Shape point_shape{2, 3};

/// The samples, of the first `count`, that later ones will be compared with.
std::vector<std::int64_t> still_needed(std::int64_t count) {
  std::vector<std::int64_t> numbers(count > 0 ? 1 : 0, 0);
  for (int level = 0; (count - 1) >> level > 0; ++level) {
    const std::int64_t last = (count - 1) >> level;
    for (std::int64_t n = std::max<std::int64_t>(last - reach + 1, 0) | 1; n <= last; n += 2)
      numbers.push_back(n << level);
  }
  return numbers;
}

std::string sample_name(const std::string& name, std::int64_t number) {
  return fmt::format("{}/sample_{}", name, number);
}

}  // namespace

Correlator::Correlator(Device& device, const Communicator& ranks,
                       const std::vector<int>& group_of_point, std::size_t group_count,
                       const AffineFlow& carried)
    : ranks_(ranks), point_count_(group_of_point.size()), carried_(carried), spare_(device) {
  std::vector<std::vector<Index>> members(group_count);
  for (Index i = 0; i < point_count_; ++i) members[group_of_point[i]].push_back(i);
  for (const std::vector<Index>& list : members)
    groups_.push_back({Buffer<Index>(device, list), ranks.sum(std::ssize(list))});
}

std::vector<Correlator::Lag> Correlator::lags() const {
  std::vector<Lag> lags;
  for (Lag lag{0, 1}; lag.samples < count_; lag.samples += lag.stride) {
    lags.push_back(lag);
    if (lag.samples == reach * lag.stride) lag.stride *= 2;
  }
  return lags;
}

Correlation Correlator::mean(std::size_t index, std::size_t group) const {
  const Lag lag = lags()[index];
  const std::int64_t skipped =
      std::min((first_x_sample_ + lag.stride - 1) / lag.stride, origins(lag));
  const Double3 terms =
      Vec3<std::int64_t>{origins(lag) - skipped, origins(lag), origins(lag)}.as<double>() *
      double(groups_[group].size);
  const double* const sums = &sums_[first_sum(index, group)];
  return {{sums[0] / terms.x, sums[1] / terms.y, sums[2] / terms.z},
          {sums[3] / terms.x, sums[4] / terms.y, sums[5] / terms.z}};
}

void Correlator::begin_x_at(std::int64_t sample, bool clear) {
  first_x_sample_ = sample;
  for (std::size_t k = 0; clear && k < sums_.size(); k += 3) sums_[k] = 0;
}

double Correlator::bytes_per_point(std::int64_t samples) {
  return double((still_needed(samples).size() + 1) * sizeof(PhasePoint));
}

double Correlator::bytes_to_reach(std::int64_t samples) const {
  const std::size_t held = (history_.size() + (spare_.capacity() > 0 ? 1 : 0)) * sizeof(PhasePoint);
  return std::max(bytes_per_point(samples) - double(held), 0.0) * double(point_count_);
}

void Correlator::sample(const std::function<void(PhasePoint*)>& fill) {
  Device& device = spare_.device();
  const std::int64_t now = count_++;
  spare_.reserve(point_count_);
  fill(spare_.data());
  const PhasePoint* const points = history_.emplace(now, std::move(spare_)).first->second.data();

  // Those that are due come first, as each stride divides the next.
  std::vector<Lag> due = lags();
  sums_.resize(first_sum(due.size(), 0));
  std::erase_if(due, [&](const Lag& lag) { return now % lag.stride != 0; });

  std::vector<ExactSum> terms(first_sum(due.size(), 0));
  for (std::size_t first = 0; first < due.size(); first += Correlate::lags_at_once) {
    const std::size_t batch = std::min(Correlate::lags_at_once, due.size() - first);
    Correlate kernel{nullptr, points, {}, {}};
    for (std::size_t k = 0; k < batch; ++k) {
      const std::int64_t lag = due[first + k].samples;
      kernel.earlier[k] = history_.at(now - lag).data();
      kernel.carried[k] = {carried_.rate * double(lag), carried_.middle};
    }
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      kernel.members = groups_[group].members.data();
      const auto sums = sum_each(device, groups_[group].members.size(), kernel);
      for (std::size_t k = 0; k < batch; ++k) {
        std::copy_n(&sums[k * Correlate::terms_per_lag], Correlate::terms_per_lag,
                    &terms[first_sum(first + k, group)]);
      }
    }
  }
  ranks_.sum_in_place(terms);
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const std::int64_t origin = now - due[k / first_sum(1, 0)].samples;
    if (k % 3 != 0 || origin >= first_x_sample_) sums_[k] += terms[k].value();
  }

  const std::int64_t expired = now - reach * (now & -now);
  if (expired > 0) spare_ = std::move(history_.extract(expired).mapped());
}

void Correlator::write(ArchiveWriter& archive, const std::string& name) const {
  write_sums(archive, name + "/sums", sums_);
  std::vector<PhasePoint> points(point_count_);
  for (const auto& [number, sample] : history_) {
    sample.download(points);
    archive.add_rows(sample_name(name, number), hdf5::type_of<double>(), point_shape, point_count_,
                     points.data());
  }
}

void Correlator::read(const ArchiveReader& archive, const std::string& name, std::int64_t samples) {
  count_ = samples;
  sums_.resize(first_sum(lags().size(), 0));
  read_sums(archive, name + "/sums", sums_);
  std::vector<PhasePoint> points(point_count_);
  for (const std::int64_t number : still_needed(count_)) {
    archive.read_rows(sample_name(name, number), hdf5::type_of<double>(), point_shape, point_count_,
                      points.data());
    history_.emplace(number, Buffer<PhasePoint>(spare_.device(), points));
  }
}

}  // namespace seston
