#include "decomposition/communicator.hpp"

#include <algorithm>
#include <cstring>

namespace seston {
namespace {

MPI_Comm duplicate(MPI_Comm parent) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(parent, &copy);
  return copy;
}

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

Communicator::Communicator(MPI_Comm parent) : Communicator(Adopt{}, duplicate(parent)) {}

Communicator::Communicator(Adopt /*tag*/, MPI_Comm owned) : communicator_(owned) {
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &count_);
}

Communicator::~Communicator() { MPI_Comm_free(&communicator_); }

Communicator Communicator::on_this_host() const {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
  return {Adopt{}, host};
}

void Communicator::sum_in_place(std::span<ExactSum> sums) const {
  if (count_ == 1) return;
  const Bytes item(sizeof(ExactSum));
  MPI_Op addition = MPI_OP_NULL;
  MPI_Op_create(add_sums, 1, &addition);
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), item.type(), addition,
                communicator_);
  MPI_Op_free(&addition);
}

void Communicator::sum_in_place(std::span<std::uint64_t> sums) const {
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_UINT64_T, MPI_SUM,
                communicator_);
}

std::vector<double> Communicator::sum(std::vector<ExactSum> sums) const {
  sum_in_place(sums);
  std::vector<double> values(sums.size());
  std::ranges::transform(sums, values.begin(), &ExactSum::value);
  return values;
}

void Communicator::gather_bytes(const void* own, int count, std::size_t item_bytes,
                                const std::function<void*(std::size_t)>& reserve) const {
  std::vector<int> counts(count_);
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, communicator_);
  std::vector<int> stored_at(count_);
  std::exclusive_scan(counts.begin(), counts.end(), stored_at.begin(), 0);
  void* const all = reserve(std::size_t(stored_at.back()) + counts.back());
  const Bytes item(item_bytes);
  MPI_Allgatherv(own, count, item.type(), all, counts.data(), stored_at.data(), item.type(),
                 communicator_);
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
  std::vector<int> arriving(count_);
  MPI_Alltoall(counts.data(), 1, MPI_INT, arriving.data(), 1, MPI_INT, communicator_);
  std::vector<int> sent_from(count_);
  std::vector<int> stored_at(count_);
  std::exclusive_scan(counts.begin(), counts.end(), sent_from.begin(), 0);
  std::exclusive_scan(arriving.begin(), arriving.end(), stored_at.begin(), 0);
  void* const incoming = reserve(std::size_t(stored_at.back()) + arriving.back());
  const Bytes item(item_bytes);
  MPI_Alltoallv(outgoing, counts.data(), sent_from.data(), item.type(), incoming, arriving.data(),
                stored_at.data(), item.type(), communicator_);
}

}  // namespace seston
