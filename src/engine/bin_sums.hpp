// Sums that a kernel adds to in bins, over all ranks.
#pragma once

#include <algorithm>
#include <vector>

#include "decomposition/exchange.hpp"
#include "kernels/core/bins.hpp"

namespace seston {

class BinSums {
 public:
  explicit BinSums(const Domain& domain) : ranks_(domain.ranks), bins_(domain.device) {}

  /// `launch` takes the Bins, which hold `size` sums. Collective.
  template <class Launch>
  std::vector<double> operator()(std::size_t size, const Launch& launch) {
    const std::size_t copies =
        bins_.device().is_gpu() ? std::clamp<std::size_t>((1 << 15) / size, 1, 32) : 1;
    std::vector<ExactSum> sums(copies * size);
    bins_.reserve(sums.size());
    bins_.fill_bytes(0, sums.size());
    launch(Bins{bins_.data(), static_cast<Index>(copies), static_cast<Index>(size)});
    bins_.download(sums);

    for (std::size_t k = size; k < sums.size(); ++k) sums[k % size].add(sums[k]);
    sums.resize(size);
    return ranks_.sum(std::move(sums));
  }

 private:
  const Communicator& ranks_;
  Buffer<ExactSum> bins_;
};

}  // namespace seston
