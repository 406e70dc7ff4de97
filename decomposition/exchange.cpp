#include "decomposition/exchange.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace seston {

Exchange::Exchange(const Domain& domain, Channel channel, std::string_view name)
    : domain_(domain),
      channel_(channel),
      name_(name),
      outbox_(domain.device),
      inbox_(domain.device),
      staged_outbox_(domain.device, 0, Memory::host),
      staged_inbox_(domain.device, 0, Memory::host),
      ready_(domain.device.make_event(false)) {}

Exchange::Counts Exchange::exchange_counts(const Counts& outgoing) const {
  const Routes& routes = domain_.routes;
  Communicator ranks = domain_.ranks;
  Counts incoming(routes.incoming().size());
  std::vector<MPI_Request> requests;
  for (std::size_t k = 0; k < incoming.size(); ++k) {
    const Route& route = routes.incoming()[k];
    MPI_Irecv(&incoming[k], 1, MPI_UINT64_T, route.from, tag(route), ranks.handle(),
              &requests.emplace_back());
  }
  for (const Route& route : routes.outgoing()) {
    if (route.to < 0) continue;
    MPI_Isend(&outgoing[route.number], 1, MPI_UINT64_T, route.to, tag(route), ranks.handle(),
              &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return incoming;
}

void Exchange::plan(const Counts& outgoing, const Counts& incoming, std::size_t item_bytes) {
  // A staged message goes in pieces, so that its two copies and its journey overlap. MPI keeps
  // their order.
  const std::size_t longest = domain_.is_staged ? 1 << 20 : 1 << 30;
  const Routes& routes = domain_.routes;
  const auto add = [&](std::vector<Message>& messages, int rank, const Route& route,
                       std::size_t offset, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += longest)
      messages.push_back(
          {rank, tag(route), offset + done, static_cast<int>(std::min(bytes - done, longest))});
  };
  sends_.clear();
  receives_.clear();
  copies_.clear();

  std::vector<std::size_t> offsets;
  outgoing_bytes_ = 0;
  for (const Route& route : routes.outgoing()) {
    const std::size_t bytes = outgoing[route.number] * item_bytes;
    if (!routes.is_local(route)) add(sends_, route.to, route, outgoing_bytes_, bytes);
    offsets.push_back(std::exchange(outgoing_bytes_, outgoing_bytes_ + bytes));
  }
  incoming_bytes_ = 0;
  for (std::size_t k = 0; k < incoming.size(); ++k) {
    const Route& route = routes.incoming()[k];
    const Copy copy{offsets[route.number], incoming_bytes_, incoming[k] * item_bytes};
    incoming_bytes_ += copy.bytes;
    if (!routes.is_local(route)) {
      add(receives_, route.from, route, copy.to, copy.bytes);
    } else if (!copies_.empty() && copies_.back().from + copies_.back().bytes == copy.from &&
               copies_.back().to + copies_.back().bytes == copy.to) {
      copies_.back().bytes += copy.bytes;
    } else if (copy.bytes > 0) {
      copies_.push_back(copy);
    }
  }
  outbox_.reserve(outgoing_bytes_);
  inbox_.reserve(incoming_bytes_);
  if (!domain_.is_staged || !has_messages()) return;
  staged_outbox_.reserve(outgoing_bytes_);
  staged_inbox_.reserve(incoming_bytes_);
  while (copied_.size() < sends_.size()) copied_.push_back(domain_.device.make_event(false));
}

void Exchange::start() {
  Device& device = domain_.device;
  for (const auto& [from, to, bytes] : copies_)
    device.copy(inbox() + to, outbox() + from, bytes, Stream::compute);
  if (!has_messages()) return;
  ready_->record(Stream::compute);
  ready_->make_stream_wait(Stream::transfer);
  in_flight_.emplace(device, name_, Stream::transfer);
  for (std::size_t k = 0; domain_.is_staged && k < sends_.size(); ++k) {
    const std::size_t offset = sends_[k].offset;
    device.copy(staged_outbox_.data() + offset, outbox_.data() + offset, sends_[k].bytes,
                Stream::transfer);
    copied_[k]->record(Stream::transfer);
  }
  if (device.is_gpu()) return;
  post_receives();
  for (const Message& message : sends_) send(message);
}

void Exchange::post_receives() {
  std::byte* const box = domain_.is_staged ? staged_inbox_.data() : inbox_.data();
  for (const auto& [rank, tag, offset, bytes] : receives_)
    MPI_Irecv(box + offset, bytes, MPI_BYTE, rank, tag, domain_.ranks.handle(),
              &receiving_.emplace_back());
}

void Exchange::send(const Message& message) {
  const std::byte* const box = domain_.is_staged ? staged_outbox_.data() : outbox_.data();
  MPI_Isend(box + message.offset, message.bytes, MPI_BYTE, message.rank, message.tag,
            domain_.ranks.handle(), &sending_.emplace_back());
}

void Exchange::pass_on_arrivals(bool waits) {
  for (int arrived = 1; arrived != 0;) {
    int k = MPI_UNDEFINED;
    const auto count = static_cast<int>(receiving_.size());
    waits ? MPI_Waitany(count, receiving_.data(), &k, MPI_STATUS_IGNORE)
          : MPI_Testany(count, receiving_.data(), &k, &arrived, MPI_STATUS_IGNORE);
    if (k == MPI_UNDEFINED) return;
    if (!domain_.is_staged) continue;
    const std::size_t offset = receives_[k].offset;
    domain_.device.copy(inbox_.data() + offset, staged_inbox_.data() + offset, receives_[k].bytes,
                        Stream::transfer);
  }
}

void Exchange::finish() {
  if (!has_messages()) return;
  if (domain_.device.is_gpu()) {
    ready_->wait();  // which also means that the last inbox has been unpacked
    post_receives();
    for (std::size_t k = 0; k < sends_.size(); ++k) {
      if (domain_.is_staged) copied_[k]->wait();
      send(sends_[k]);
      if (domain_.is_staged) pass_on_arrivals(false);
    }
  }
  pass_on_arrivals(true);
  if (domain_.is_staged) {
    ready_->record(Stream::transfer);
    ready_->make_stream_wait(Stream::compute);
  }
  MPI_Waitall(static_cast<int>(sending_.size()), sending_.data(), MPI_STATUSES_IGNORE);
  sending_.clear();
  receiving_.clear();
  in_flight_.reset();
}

Exchange::Counts counts_by_route(const std::vector<Index>& bounds, const RouteMap& map) {
  Exchange::Counts counts(map.count());
  for (int n = 0; n < map.count(); ++n) counts[n] = bounds[n + 1] - bounds[n];
  return counts;
}

std::size_t total(const Exchange::Counts& counts) {
  return std::reduce(counts.begin(), counts.end());
}

}  // namespace seston
