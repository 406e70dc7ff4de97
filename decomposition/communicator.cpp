#include "decomposition/communicator.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "seston/error.hpp"

namespace seston {
namespace {

/// So many bytes as one MPI item.
class Bytes {
 public:
  explicit Bytes(std::size_t count) {
    MPI_Type_contiguous(static_cast<int>(count), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  Bytes(const Bytes&) = delete;
  ~Bytes() { MPI_Type_free(&type_); }
  MPI_Datatype type() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

// MPI sets this signature, and does not promise to align its buffers.
// NOLINTNEXTLINE(readability-non-const-parameter)
void add_sums(void* terms, void* totals, int* count, MPI_Datatype* /*type*/) {
  for (std::size_t offset = 0; offset < *count * sizeof(ExactSum); offset += sizeof(ExactSum)) {
    ExactSum term;
    ExactSum total;
    std::memcpy(&term, static_cast<std::byte*>(terms) + offset, sizeof(ExactSum));
    std::memcpy(&total, static_cast<std::byte*>(totals) + offset, sizeof(ExactSum));
    total.add(term);
    std::memcpy(static_cast<std::byte*>(totals) + offset, &total, sizeof(ExactSum));
  }
}

}  // namespace

Communicator::Communicator(MPI_Comm borrowed) : handle_(borrowed) {
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

Communicator Communicator::adopt(MPI_Comm made) {
  Communicator owning(made);
  owning.owner_ = {nullptr, [made](void* /*none*/) mutable {
                     int is_finalized =
                         0;  // a caller's Simulation may outlive its call of MPI_Finalize
                     MPI_Finalized(&is_finalized);
                     if (is_finalized == 0) MPI_Comm_free(&made);
                   }};
  return owning;
}

Communicator Communicator::duplicate() const {
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_dup(handle_, &made);
  return adopt(made);
}

Communicator Communicator::split(int color) const {
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_split(handle_, color, rank_, &made);
  return adopt(made);
}

Communicator Communicator::on_this_host() const {
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_split_type(handle_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &made);
  return adopt(made);
}

std::uint64_t Communicator::sum_before(std::uint64_t value) const {
  std::uint64_t sum = 0;
  MPI_Scan(&value, &sum, 1, MPI_UINT64_T, MPI_SUM, handle_);
  return sum - value;
}

void Communicator::broadcast_bytes(void* items, std::size_t count, std::size_t item_bytes,
                                   int root) const {
  if (size_ > 1) MPI_Bcast(items, static_cast<int>(count), Bytes(item_bytes).type(), root, handle_);
}

void Communicator::collectively(const std::function<void()>& work) const {
  int first_failed = INT_MAX;
  bool is_bad_input = false;
  std::string message;
  try {
    work();
  } catch (const InputError& error) {
    first_failed = rank_;
    is_bad_input = true;
    message = error.what();
  } catch (const RunError& error) {
    first_failed = rank_;
    message = error.what();
  }
  first_failed = min(first_failed);
  if (first_failed == INT_MAX) return;

  std::array<std::size_t, 2> header{is_bad_input ? 1U : 0U, message.size()};
  broadcast(std::span<std::size_t>(header), first_failed);
  message.resize(header[1]);
  broadcast(std::span(message), first_failed);
  if (header[0] == 1) throw InputError(message);
  throw RunError(message);
}

void Communicator::sum_in_place(std::span<ExactSum> sums) const {
  if (size_ == 1) return;
  const Bytes item(sizeof(ExactSum));
  MPI_Op addition = MPI_OP_NULL;
  MPI_Op_create(add_sums, 1, &addition);
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), item.type(), addition,
                handle_);
  MPI_Op_free(&addition);
}

std::vector<double> Communicator::sum(std::vector<ExactSum> sums) const {
  sum_in_place(sums);
  std::vector<double> values(sums.size());
  std::ranges::transform(sums, values.begin(), &ExactSum::value);
  return values;
}

void Communicator::gather_bytes(const void* own, int count, std::size_t item_bytes,
                                const std::function<void*(std::size_t)>& reserve) const {
  std::vector<int> counts(size_);
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, handle_);
  std::vector<int> stored_at(size_);
  std::exclusive_scan(counts.begin(), counts.end(), stored_at.begin(), 0);
  void* const all = reserve(std::size_t(stored_at.back()) + counts.back());
  const Bytes item(item_bytes);
  MPI_Allgatherv(own, count, item.type(), all, counts.data(), stored_at.data(), item.type(),
                 handle_);
}

std::vector<std::string> Communicator::gather(const std::string& line) const {
  using Line = std::array<char, 256>;
  Line own{};
  line.copy(own.data(), own.size() - 1);
  const std::vector<Line> all = gather(std::vector{own});
  std::vector<std::string> lines;
  lines.reserve(all.size());
  for (const Line& text : all) lines.emplace_back(text.data());
  return lines;
}

void Communicator::all_to_all(const void* outgoing, const std::vector<int>& counts,
                              std::size_t item_bytes,
                              const std::function<void*(std::size_t)>& reserve) const {
  std::vector<int> arriving(size_);
  MPI_Alltoall(counts.data(), 1, MPI_INT, arriving.data(), 1, MPI_INT, handle_);
  std::vector<int> sent_from(size_);
  std::vector<int> stored_at(size_);
  std::exclusive_scan(counts.begin(), counts.end(), sent_from.begin(), 0);
  std::exclusive_scan(arriving.begin(), arriving.end(), stored_at.begin(), 0);
  void* const incoming = reserve(std::size_t(stored_at.back()) + arriving.back());
  const Bytes item(item_bytes);
  MPI_Alltoallv(outgoing, counts.data(), sent_from.data(), item.type(), incoming, arriving.data(),
                stored_at.data(), item.type(), handle_);
}

}  // namespace seston
