// Three components, and boxes of lattice nodes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace seston {

template <class T>
struct Vec3 {
  T x, y, z;

  constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  constexpr Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend constexpr bool operator==(const Vec3& a, const Vec3& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  friend constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vec3 operator*(const Vec3& a, const Vec3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }
  friend constexpr Vec3 operator*(const Vec3& a, T b) { return {a.x * b, a.y * b, a.z * b}; }
  friend constexpr Vec3 operator/(const Vec3& a, T b) { return {a.x / b, a.y / b, a.z / b}; }
  constexpr Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
  constexpr Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
};

using Int3 = Vec3<int>;
using Float3 = Vec3<float>;
using Double3 = Vec3<double>;

template <class T>
constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr std::int64_t product(const Int3& size) { return std::int64_t{size.x} * size.y * size.z; }

constexpr double volume_of(const Double3& size) { return size.x * size.y * size.z; }

/// The nodes from `first` up to, but not including, `first + size`.
struct Region {
  Int3 first{};
  Int3 size{};

  constexpr Int3 end() const { return first + size; }
  constexpr std::int64_t volume() const { return product(size); }

  /// The region's n-th node, with x running fastest.
  constexpr Int3 node(std::uint32_t n) const {
    const auto row = n / static_cast<std::uint32_t>(size.x);
    const auto plane = row / static_cast<std::uint32_t>(size.y);
    return first + Vec3<std::uint32_t>{n - row * size.x, row - plane * size.y, plane}.as<int>();
  }

  /// The n for which node(n) is `at`, which the region contains.
  constexpr std::size_t index(const Int3& at) const {
    const auto offset = (at - first).as<std::size_t>();
    return (offset.z * size.y + offset.y) * size.x + offset.x;
  }

  constexpr bool contains(const Int3& at) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] < first[axis] || at[axis] >= first[axis] + size[axis]) return false;
    }
    return true;
  }
};

/// The nodes that two regions have in common.
constexpr Region overlap(const Region& a, const Region& b) {
  Region both;
  for (int axis = 0; axis < 3; ++axis) {
    both.first[axis] = std::max(a.first[axis], b.first[axis]);
    both.size[axis] = std::max(std::min(a.end()[axis], b.end()[axis]) - both.first[axis], 0);
  }
  return both;
}

}  // namespace seston
