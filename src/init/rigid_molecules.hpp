// Turns the molecules of a data file into rigid bodies.
#pragma once

#include "decomposition/communicator.hpp"
#include "src/config/model.hpp"

namespace seston {

/// `molecules` has a number for each of the share's first particles, and 0 leaves one free. The
/// bodies are added in the order of these numbers, with their beads' momenta. The images must make
/// each molecule whole. Collective.
void add_rigid_molecules(LocalSnapshot& share, const std::vector<std::int64_t>& molecules,
                         std::size_t source, const Model& model, const Communicator& ranks);

}  // namespace seston
