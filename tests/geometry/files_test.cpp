// STL and voxel files as people save them, damaged ones, and public ones.

#include "io/geometry/stl_file.hpp"
#include "scene.hpp"

namespace seston {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class FilesTest : public Scene {
 protected:
  TriangleMesh read(const std::string& bytes) const {
    put_contents(folder / "mesh.stl", bytes);
    return read_stl(folder / "mesh.stl");
  }

  static std::string replaced(const std::string& text, const std::string& from,
                              const std::string& to) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos;
         start = at + from.size()) {
      result += text.substr(start, at - start) + to;
    }
    return result + text.substr(start);
  }

  const Facets cube = brick({{1, 1, 1}, {3.5, 4, 5}});
  const std::string text = ascii_stl(cube);
};

TEST_F(FilesTest, EveryFormOfAnStlGivesTheSameMesh) {
  std::string upper = text;
  for (char& letter : upper) letter = char(std::toupper(letter));
  const Facets one_half(cube.begin(), cube.begin() + 5);
  const Facets other_half(cube.begin() + 5, cube.end());
  const Facets collapsed{{cube[0].a, cube[0].a, cube[0].b}};
  const TriangleMesh expected = read(text);
  ASSERT_EQ(expected.triangles.size(), 12U);
  for (const std::string& bytes :
       {binary_stl(cube), binary_stl(cube) + "\r\n", "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"),
        replaced(text, "\n", "\r"), replaced(text, " ", "\t"), upper,
        replaced(text, "3.5", "+35E-1"), replaced(text, "0 0 0", "nan -nan 1.#IND"),
        ascii_stl(other_half) + "\n" + ascii_stl(one_half), ascii_stl(cube + collapsed),
        ascii_stl(cube + one_half)}) {
    const TriangleMesh found = read(bytes);
    EXPECT_EQ(found.vertices, expected.vertices);
    EXPECT_EQ(found.triangles, expected.triangles);
  }
}

TEST_F(FilesTest, AnStlThatIsCutShortIsRefused) {
  for (const std::string& whole : {text.substr(0, text.rfind("endfacet") + 8), binary_stl(cube)}) {
    for (std::size_t size = 0; size < whole.size(); size += 1 + size % 5) {
      EXPECT_THROW(read(whole.substr(0, size)), InputError) << size;
    }
  }
  // Between two closed bodies, only the missing last line tells.
  EXPECT_THROW(read(text.substr(0, text.rfind("endsolid"))), InputError);
}

TEST_F(FilesTest, ProblemsAreNamed) {
  EXPECT_THAT(refusal(mesh({cube.begin() + 1, cube.end()})),
              AllOf(HasSubstr("case.toml:4: solids.s1.file"), HasSubstr("3 open edges"),
                    HasSubstr("(1, 1, 1) to (1, 4, 1)")));
  EXPECT_THAT(refusal(file("stl", replaced(text, "3.5", "3,5"))),
              HasSubstr("line 18: expected a finite number"));
  EXPECT_THAT(refusal(file("stl", binary_stl(cube).substr(0, 600))),
              AllOf(HasSubstr("600 bytes"), HasSubstr("has 684")));

  const std::string size = ", dimensions = [2, 3, 4]";
  EXPECT_THAT(refusal(file("voxels", std::string(25, 1), size)),
              AllOf(HasSubstr("has 25 bytes"), HasSubstr("needs 24")));
  EXPECT_THAT(refusal(file("voxels", std::string(23, 0) + '\xFF', size)),
              HasSubstr("its values are 0, 255"));
  EXPECT_THAT(refusal(file("voxels", std::string(24, 1), size)), HasSubstr("every voxel"));
}

TEST_F(FilesTest, PublicFilesHaveTheirVolumes) {
  const auto inputs = std::filesystem::path(SESTON_SOURCE_DIR) / "../shared/inputs";
  if (!exists(inputs)) GTEST_SKIP() << "there is no " << inputs;
  const auto fluid_volume = [&](const std::string& name, const std::string& keys,
                                const char* closed) {
    const std::string tables =
        solid(fmt::format("file = '{}', {}", (inputs / name).string(), keys));
    const std::string report =
        survey_geometry(case_of(tables, closed), solids_of(tables, closed), MPI_COMM_SELF);
    return std::stod(report.substr(report.find("porosity") + 8)) * double(product(cells));
  };
  cells = {8, 3, 8};
  EXPECT_NEAR(8 * 3 * 8 - fluid_volume("RBC_normal.stl", "shape = 'stl'", ""), 71.049, 0.05);
  cells = {6, 4, 5};
  EXPECT_NEAR(fluid_volume("injured_vessel.stl",
                           "shape = 'stl', translate = [0, 2, 3.5], invert = true", "yz"),
              49.721, 0.05);
  cells = {24, 14, 50};
  EXPECT_NEAR(fluid_volume("rect_channel_24_14_50_vs_5e-05.raw",
                           "shape = 'voxels', dimensions = [24, 14, 50]", ""),
              20 * 10 * 50, 0.1);
}

}  // namespace
}  // namespace seston
