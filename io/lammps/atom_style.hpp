// What the columns of the Atoms section mean.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "io/lammps/header.hpp"
#include "io/lammps/lines.hpp"

namespace seston::lammps {

/// The columns of one atom style, counted from 0, where the id is. Three image flags may follow.
struct Layout {
  std::string_view style;
  std::string_view columns;  ///< Their names, for messages.
  std::size_t count = 0;
  std::size_t type = 0;
  std::size_t position = 0;
  std::optional<std::size_t> molecule;
  std::optional<std::size_t> charge;
};

/// Why `style`, such as "hybrid bond charge", cannot be read, if it cannot.
std::optional<std::string> atom_style_problem(std::string_view style);

/// The layout of the section on whose heading `lines` stands: the one that `style` and the
/// heading's comment name, or else the only one that fits the rows. Throws InputError.
Layout choose_layout(const Lines& lines, const Header& header,
                     const std::optional<std::string>& style);

}  // namespace seston::lammps
