// Writes a case as TOML.
#include "io/case/write.hpp"

#include <fmt/format.h>

#include <concepts>

#include "io/case/case_file.hpp"
#include "io/case/document.hpp"
#include "io/case/walker.hpp"

namespace seston {
namespace schema {
namespace {

/// The shortest text that reads back as the same bits.
std::string text_of(double number) {
  const std::string text = fmt::to_string(number);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string text_of(std::integral auto number) { return fmt::to_string(number); }
std::string text_of(const std::string& text) { return quote(text); }
std::string text_of(const std::filesystem::path& path) { return quote(path.string()); }

std::string text_of(Worded auto value) {
  return quote(words_for(value).at(static_cast<std::size_t>(value)));
}

template <class T>
std::string text_of(const Vec3<T>& vector) {
  return fmt::format("[{}, {}, {}]", text_of(vector.x), text_of(vector.y), text_of(vector.z));
}

template <class T>
std::string text_of(const std::array<T, 2>& pair) {
  return fmt::format("[{}, {}]", text_of(pair[0]), text_of(pair[1]));
}

template <class T>
std::string text_of(const std::vector<T>& items) {
  std::string text = "[";
  for (const T& item : items) text += fmt::format("\n  {},", text_of(item));
  return text + (items.empty() ? "]" : "\n]");
}

/// Listens to a walk over the case.
struct Lister {
  std::vector<Section> sections;

  void table(std::string_view key, std::optional<std::string_view> name) {
    sections.push_back({name ? dotted(key, key_text(*name)) : std::string(key), {}});
  }
  void value(std::string_view key, const auto& field, const Range& /*range*/) {
    sections.back().values.emplace_back(key, text_of(field));
  }
  void either(std::string_view /*key*/, bool /*is_given*/, std::string_view /*other_key*/,
              bool /*other_is_given*/) {}
};

}  // namespace

std::vector<Section> sections_of(const Case& settings) {
  Lister lister;
  walk(settings, lister);
  return std::move(lister.sections);
}

}  // namespace schema

std::string to_toml(const Case& settings) {
  std::string text;
  for (const auto& [heading, values] : schema::sections_of(settings)) {
    if (values.empty()) continue;
    text += fmt::format("{}[{}]\n", text.empty() ? "" : "\n", heading);
    for (const auto& [key, value] : values) text += fmt::format("{} = {}\n", key, value);
  }
  return text;
}

std::string to_portable_toml(Case settings) {
  schema::for_each_file(settings,
                        [](const std::string& /*key*/, auto& path) { path = absolute(path); });
  return to_toml(settings);
}

std::vector<InputFile> input_files(const Case& settings) {
  std::vector<InputFile> files;
  schema::for_each_file(settings, [&](const std::string& key, const auto& path) {
    files.push_back({key, path});
  });
  return files;
}

}  // namespace seston
