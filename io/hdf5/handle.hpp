// Owned HDF5 identifiers, and HDF5's failures as exceptions.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

namespace seston::hdf5 {

/// Throws a RunError with the innermost cause on HDF5's error stack, after any `context`.
[[noreturn]] void fail(const std::string& context = "");

/// Passes on the result of an HDF5 call that succeeded.
template <class Result>
Result check(Result result) {
  if (result < 0) fail();
  return result;
}

class Handle {
 public:
  /// Takes the result of an HDF5 call that opens or creates something.
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_;
};

template <class T>
hid_t type_of() {
  if constexpr (std::is_same_v<T, double>)
    return H5T_IEEE_F64LE;
  else if constexpr (std::is_same_v<T, float>)
    return H5T_IEEE_F32LE;
  else if constexpr (std::is_same_v<T, std::uint8_t>)
    return H5T_STD_U8LE;
  else if constexpr (std::is_same_v<T, std::int32_t>)
    return H5T_STD_I32LE;
  else if constexpr (std::is_same_v<T, std::int64_t>)
    return H5T_STD_I64LE;
  else if constexpr (std::is_same_v<T, std::uint64_t>)
    return H5T_STD_U64LE;
  else
    static_assert(sizeof(T) == 0, "no HDF5 type is listed for T");
}

/// An IEEE floating-point type of 2, 4 or 8 bytes.
Handle float_type(std::size_t bytes);

/// A string of fixed length, padded with zeros.
Handle string_type(std::size_t bytes, H5T_cset_t encoding);

}  // namespace seston::hdf5
