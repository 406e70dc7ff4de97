#include "io/geometry/stl_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "io/case/document.hpp"
#include "io/geometry/mapped_file.hpp"
#include "io/suggest.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

// A binary file has a title, a count, and for each triangle a normal, three corners and two bytes.
constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;
constexpr std::size_t max_triangles = 50'000'000;

template <class T>
T value_at(std::string_view bytes, std::size_t offset) {
  static_assert(std::endian::native == std::endian::little);
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// The first word tells nothing, as binary files may begin with "solid" too. But the highest byte
/// of a count that is not too large is a control character, which text does not hold.
bool is_binary(std::string_view bytes) {
  return bytes.size() >= header_bytes &&
         std::ranges::any_of(bytes.substr(title_bytes, triangle_bytes),
                             [](unsigned char byte) { return byte < '\t'; });
}

void require_few_enough(std::size_t triangles) {
  if (triangles <= max_triangles) return;
  throw InputError(fmt::format("it has more than {} triangles; coarsen it", max_triangles));
}

std::vector<Double3> binary_corners(std::string_view bytes) {
  const std::size_t count = value_at<std::uint32_t>(bytes, title_bytes);
  const std::size_t needed = header_bytes + count * triangle_bytes;
  if (bytes.size() < needed || bytes.size() >= needed + triangle_bytes) {
    throw InputError(
        fmt::format("it has {} bytes, but a binary STL of {} triangles has {}; it is cut short, "
                    "damaged or no STL",
                    bytes.size(), count, needed));
  }
  require_few_enough(count);
  std::vector<Double3> corners(3 * count);
  for (std::size_t n = 0; n < corners.size(); ++n) {
    const std::size_t offset = header_bytes + n / 3 * triangle_bytes + (n % 3 + 1) * sizeof(Float3);
    corners[n] = value_at<Float3>(bytes, offset).as<double>();
    if (!std::isfinite(dot(corners[n], corners[n]))) {
      throw InputError(fmt::format("a corner of triangle {} is not finite", n / 3 + 1));
    }
  }
  return corners;
}

class AsciiReader {
 public:
  explicit AsciiReader(std::string_view text) : text_(text) {
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  std::vector<Double3> corners() {
    bool has_ended = false;
    for (std::string word = next_keyword(); !word.empty(); word = next_keyword()) {
      has_ended = word.starts_with("end");
      if (word == "facet") {
        read_facet();
      } else if (has_ended || word.starts_with("solid") || word == "color") {
        at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
      } else if (word != "\x1A") {
        fail(corners_.empty() ? "\"solid\" or \"facet\"" : "\"facet\" or \"endsolid\"", word);
      }
    }
    if (!has_ended) fail("\"facet\" or \"endsolid\"", "");
    return std::move(corners_);
  }

 private:
  [[noreturn]] void fail(std::string_view expected, std::string_view word) const {
    const std::string_view before = text_.substr(0, at_);
    const auto line =
        1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    const bool is_text = std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
    throw InputError(fmt::format("line {}: expected {}, but found {}", line, expected,
                                 word.empty() ? "the end of the file; it is cut short"
                                 : is_text    ? schema::quote(word.substr(0, 40))
                                              : "bytes that are not ASCII"));
  }

  std::string_view next_word() {
    const auto is_blank = [&] {
      return text_[at_] == ' ' || (text_[at_] >= '\t' && text_[at_] <= '\r');
    };
    while (at_ < text_.size() && is_blank()) ++at_;
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_blank()) ++at_;
    return text_.substr(start, at_ - start);
  }

  std::string next_keyword() { return lower_case(next_word().substr(0, 40)); }

  void expect(std::string_view keyword) {
    if (const std::string word = next_keyword(); word != keyword)
      fail(schema::quote(keyword), word);
  }

  double next_number() {
    const std::string_view word = next_word();
    const char* end = word.data() + word.size();
    double number = 0;
    const auto [stop, problem] = std::from_chars(word.data() + word.starts_with('+'), end, number);
    if (problem != std::errc{} || stop != end || !(std::abs(number) < 1e38)) {
      fail("a finite number with a decimal point", word);
    }
    return number;
  }

  void read_facet() {
    // The normal is not used, and is often missing or not a number.
    std::string word = next_keyword();
    for (int skipped = 0; skipped < 4 && word != "outer"; ++skipped) word = next_keyword();
    if (word != "outer") fail("\"outer loop\"", word);
    expect("loop");
    for (int corner = 0; corner < 3; ++corner) {
      expect("vertex");
      corners_.push_back({next_number(), next_number(), next_number()});
    }
    expect("endloop");
    expect("endfacet");
    require_few_enough(corners_.size() / 3);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Double3> corners_;
};

}  // namespace

TriangleMesh read_stl(const std::filesystem::path& path) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  try {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
      throw InputError("it is UTF-16 text; save it as ASCII or UTF-8");
    }
    return close_mesh(is_binary(bytes) ? binary_corners(bytes) : AsciiReader(bytes).corners());
  } catch (const InputError& problem) {
    throw InputError(fmt::format("{}: {}", path.string(), problem.what()));
  }
}

}  // namespace seston
