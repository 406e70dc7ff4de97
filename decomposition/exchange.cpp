#include "decomposition/exchange.hpp"

#include <climits>
#include <numeric>
#include <stdexcept>

namespace seston {

Exchange::Exchange(const Neighbourhood& around, Channel channel, std::string_view name)
    : around_(around),
      first_tag_(static_cast<int>(channel) * direction_count),
      name_(name),
      outbox_(around.device),
      inbox_(around.device),
      staged_outbox_(around.device, 0, Memory::host),
      staged_inbox_(around.device, 0, Memory::host),
      ready_(around.device.make_marker(false)) {}

Exchange::Counts Exchange::announce(const Counts& outgoing) const {
  const auto& [ranks, grid, device, is_staged] = around_;
  Counts incoming{};
  std::vector<MPI_Request> requests;
  for (int n = 0; n < direction_count; ++n) {
    if (!grid.is_route(direction(n))) continue;
    MPI_Irecv(&incoming[n], 1, MPI_UINT64_T, grid.neighbour(ranks.rank(), -direction(n)),
              first_tag_ + n, ranks.communicator(), &requests.emplace_back());
    MPI_Isend(&outgoing[n], 1, MPI_UINT64_T, grid.neighbour(ranks.rank(), direction(n)),
              first_tag_ + n, ranks.communicator(), &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return incoming;
}

void Exchange::plan(const Counts& outgoing, const Counts& incoming, std::size_t item_bytes) {
  const auto lay_out = [&](const Counts& counts, int sign, std::vector<Message>& messages) {
    messages.clear();
    std::size_t offset = 0;
    for (int n = 0; n < direction_count; ++n) {
      const std::size_t bytes = counts[n] * item_bytes;
      if (bytes == 0) continue;
      if (bytes > INT_MAX) throw std::length_error("a message exceeds 2 GiB; use more ranks");
      const int rank = around_.grid.neighbour(around_.ranks.rank(), direction(n) * sign);
      messages.push_back({rank, first_tag_ + n, offset, static_cast<int>(bytes)});
      offset += bytes;
    }
    return offset;
  };
  outgoing_bytes_ = lay_out(outgoing, 1, sends_);
  incoming_bytes_ = lay_out(incoming, -1, receives_);
  outbox_.make_room(outgoing_bytes_);
  inbox_.make_room(incoming_bytes_);
  if (!around_.is_staged) return;
  staged_outbox_.make_room(outgoing_bytes_);
  staged_inbox_.make_room(incoming_bytes_);
}

void Exchange::start() {
  Device& device = around_.device;
  ready_->place(Lane::compute);
  ready_->hold(Lane::transfer);
  in_flight_.emplace(device, name_, Lane::transfer);
  if (around_.is_staged) {
    device.copy(staged_outbox_.data(), outbox_.data(), outgoing_bytes_, Lane::transfer);
    ready_->place(Lane::transfer);
  }
  if (!device.is_gpu()) post();
}

void Exchange::post() {
  MPI_Comm communicator = around_.ranks.communicator();
  std::byte* const in = around_.is_staged ? staged_inbox_.data() : inbox_.data();
  const std::byte* const out = around_.is_staged ? staged_outbox_.data() : outbox_.data();
  for (const auto& [rank, tag, offset, bytes] : receives_)
    MPI_Irecv(in + offset, bytes, MPI_BYTE, rank, tag, communicator, &requests_.emplace_back());
  for (const auto& [rank, tag, offset, bytes] : sends_)
    MPI_Isend(out + offset, bytes, MPI_BYTE, rank, tag, communicator, &requests_.emplace_back());
}

void Exchange::finish() {
  Device& device = around_.device;
  if (device.is_gpu()) {
    // This also means that the last inbox has been unpacked.
    ready_->wait();
    post();
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  if (around_.is_staged) {
    device.copy(inbox_.data(), staged_inbox_.data(), incoming_bytes_, Lane::transfer);
    ready_->place(Lane::transfer);
    ready_->hold(Lane::compute);
  }
  in_flight_.reset();
}

Exchange::Counts counts_by_direction(const std::vector<Index>& bounds) {
  Exchange::Counts counts{};
  for (int n = 0; n < direction_count; ++n) counts[n] = bounds[n + 1] - bounds[n];
  return counts;
}

std::size_t total(const Exchange::Counts& counts) {
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace seston
