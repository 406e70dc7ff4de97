// HDF5's error stack, and the types that it does not predefine.
#include "io/hdf5/handle.hpp"

#include <algorithm>
#include <string>

#include "seston/error.hpp"

namespace seston::hdf5 {

void fail(const std::string& context) {
  std::string cause = "an HDF5 call failed";
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
  throw RunError(context.empty() ? cause : context + ": " + cause);
}

Handle float_type(std::size_t bytes) {
  Handle type(H5Tcopy(bytes == 8 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE));
  if (bytes == 2) {
    check(H5Tset_fields(type, 15, 10, 5, 0, 10));  // sign, exponent and mantissa: place and width
    check(H5Tset_size(type, 2));
    check(H5Tset_ebias(type, 15));
  }
  return type;
}

Handle string_type(std::size_t bytes, H5T_cset_t encoding) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, std::max<std::size_t>(bytes, 1)));
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  check(H5Tset_cset(type, encoding));
  return type;
}

}  // namespace seston::hdf5
