// Data files give the atoms that they state, or an error that names the cause.
#include <gmock/gmock.h>
#include <zlib.h>

#include <regex>

#include "io/lammps_fixture.hpp"
#include "io/refusal.hpp"

namespace seston::lammps {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string dimer = R"(2 atoms and a title that looks like a header

2 atoms
1 bonds
0 angles
3 atom types
2 bond types
-5 5 xlo xhi
0 20 ylo yhi
1 31 zlo zhi
0 0 0 xy xz yz

Masses

1 1.5
2 2
3 4 # heavy

Bond Coeffs # fene

1 30 1.5
2 30 1.5

Atoms # bond

70 9 3 0.5 1.5 2.5 1 0 -2
4 9 1 -6.5 +2.5 3.5e0 0 0 0

Velocities

4 0.1 0.2 0.3
70 1 2 3

Bonds

1 2 70 4
)";

std::string replaced(const std::string& pattern, const std::string& replacement,
                     const std::string& text = dimer) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

std::string error_of(const std::string& text, const std::optional<std::string>& style = {}) {
  try {
    DataFile(text, style).read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::string one_atom(const std::string& row, const std::string& hint = "") {
  return fmt::format(
      "\n1 atoms\n2 atom types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\nAtoms #{}\n\n{}\n", hint,
      row);
}

TEST(LammpsRead, GivesTheStatedValues) {
  const DataFile file(dimer);
  const Summary summary = summarize(file.source);
  EXPECT_EQ(summary.origin, (Double3{-5, 0, 1}));
  EXPECT_EQ(summary.size, (Double3{10, 20, 30}));
  EXPECT_EQ(summary.atom_count, 2);
  EXPECT_EQ(summary.group_counts[bond_kind], 1);
  EXPECT_EQ(summary.largest_id, 70);
  EXPECT_TRUE(summary.has_velocities);
  EXPECT_THAT(summary.atom_types, ElementsAre(1, 3));
  EXPECT_THAT(summary.group_types[bond_kind], ElementsAre(2));
  EXPECT_THAT(summary.masses, ElementsAre(1.5, 4.0));
  EXPECT_THAT(summary.notes, ElementsAre(HasSubstr(":19: Bond Coeffs is not used")));
  EXPECT_THAT(rows_of(file.read()),
              ElementsAre("atom 4 type 1 at -6.5 2.5 3.5 moving 0.1 0.2 0.3 image 0 0 0",
                          "atom 70 type 3 at 0.5 1.5 2.5 moving 1 2 3 image 1 0 -2",
                          "bond 4 70 type 2", "bond 70 4 type 2"));
}

TEST(LammpsRead, AcceptsAFileAsPeopleSaveIt) {
  const auto clean = rows_of(DataFile(dimer).read());
  const std::string labels =
      "Atom Type Labels\n1 C\n2 N\n3 O\nBond Type Labels\n1 C-C\n2 C-O\nMasses";
  for (const std::string& text :
       {"\xEF\xBB\xBF" + replaced("\n", "\r\n"), replaced("\n", "\r"), replaced(" ", " \t"),
        replaced("\n\n", "\n"), replaced("\n", " \n\n"),
        replaced("Atoms # bond", "ATOMS # Bond/kk"), replaced("# bond", "# full of atoms"),
        replaced("header\n", "header\nand more title\n"), dimer.substr(0, dimer.size() - 1),
        replaced("Masses", labels,
                 replaced("70 9 3", "70 9 O",
                          replaced("3 4 #", "O 4 #", replaced("2 70 4", "C-O 70 4"))))}) {
    EXPECT_EQ(rows_of(DataFile(text).read()), clean) << text;
  }
}

TEST(LammpsRead, ReadsEveryStyleByKeyOrHint) {
  const std::vector<std::array<std::string, 2>> styles{{"atomic", "7 2 3 4 5"},
                                                       {"bond", "7 1 2 3 4 5"},
                                                       {"angle", "7 1 2 3 4 5"},
                                                       {"molecular", "7 1 2 3 4 5"},
                                                       {"charge", "7 2 0 3 4 5"},
                                                       {"full", "7 1 2 -0.0 3 4 5"},
                                                       {"hybrid", "7 2 3 4 5 0"},
                                                       {"hybrid atomic", "7 2 3 4 5"},
                                                       {"hybrid bond angle", "7 2 3 4 5 1"},
                                                       {"hybrid full", "7 2 3 4 5 1 0"},
                                                       {"hybrid charge bond", "7 2 3 4 5 0 1"}};
  for (const auto& [style, row] : styles) {
    EXPECT_THAT(rows_of(DataFile(one_atom(row), style).read()),
                ElementsAre("atom 7 type 2 at 3 4 5 moving 0 0 0 image 0 0 0"))
        << style;
    EXPECT_THAT(rows_of(DataFile(one_atom(row + " 1 2 3", style)).read()),
                ElementsAre("atom 7 type 2 at 3 4 5 moving 0 0 0 image 1 2 3"))
        << style;
  }
}

TEST(LammpsRead, InfersAStyleOnlyFromASingleReading) {
  for (const auto* row : {"7 2 3.0 4.0 5.0", "7 8 2 3.0 4.0 5.0", "7 1 2 0.0 3.0 4.0 5.0"}) {
    EXPECT_THAT(rows_of(DataFile(one_atom(row)).read()), ElementsAre(HasSubstr("type 2 at 3 4 5")));
  }
  EXPECT_THAT(error_of(one_atom("7 1 2 3.0 4.0 5.0")),
              testing::AllOf(HasSubstr(":7: the columns of Atoms can be read in 3 ways"),
                             HasSubstr("\"molecular\""), HasSubstr("\"charge\"")));
  EXPECT_THAT(error_of(one_atom("7 1 2 3 4 5", "hybrid")), HasSubstr("in 2 ways"));
  EXPECT_THAT(error_of(one_atom("7 1 2.0")), HasSubstr(":9: \"7 1 2.0\" fits no atom style"));
  EXPECT_THAT(error_of(dimer, "charge"), HasSubstr("but the case says atom_style = \"charge\""));
  EXPECT_EQ(error_of(dimer, "Molecular"), "");
  EXPECT_THAT(error_of(dimer, "hybrid bnod"), HasSubstr("(did you mean \"bond\"?)"));
}

TEST(LammpsRead, NamesTheLineAndCauseOfAFault) {
  const std::vector<std::array<std::string, 3>> faults{
      {"0 angles", "3 impropers", ":5: the file has impropers"},
      {"0 angles", "3 dihedrals", "there is no Dihedrals section"},
      {"0 angles", "3 angles", "there is no Angles section"},
      {"0 angles", "1 ellipsoids", "the file has ellipsoids"},
      {"0 angles", "2 atoms", "gives \"atoms\" twice"},
      {"Bond Coeffs", "Impropers", ":21: the file has impropers"},
      {"Bond Coeffs", "Charges", ":19: \"Charges\" is not a section"},
      {"Bond Coeffs", "Masses", "the second Masses section"},
      {"0 0 0 xy", "0 0.1 0 xy", ":11: a tilted box"},
      {"-5 5 xlo", "5 5 xlo", "edge of 0"},
      {"0 20 ylo", "nan 20 ylo", "must be a finite number"},
      {"1 31 zlo zhi", "", "without its \"zlo zhi\" line"},
      {"1 bonds", "1 bond", "(did you mean \"bonds\"?)"},
      {"1 bonds", "", "the header says \"0 bonds\", but Bonds has 1 rows"},
      {"\n2 atoms", "\n3 atoms", ":24: the header says \"3 atoms\", but Atoms has 2 rows"},
      {"# bond", "# sphere", "atom style \"sphere\" is not supported"},
      {"# bond", "# full", ":26: \"70 9 3 0.5 1.5 2.5 1 0 -2\" should have the 7 columns"},
      {"2 2\n", "2 0\n", "a mass must be above 0"},
      {"2 2\n", "1 2\n", "second mass for atom type 1"},
      {"70 9 3", "70 9 4", "\"4\" is not among the header's \"3 atom types\""},
      {"70 9 3", "4 9 3", ":27: id 4 is in Atoms twice, here and on line 26"},
      {"70 9 3", "0 9 3", "id must be an integer from 1"},
      {"0.5 1.5", "0.5 -nan", ":26: a position must be a finite number"},
      {"0.5 1.5", "0,5 1,5", "not \"0,5\""},
      {"0.5 1.5", "1e300 1.5", "box edges from the box"},
      {"e0 0 0 0", "", "all atoms or none must have image flags"},
      {"70 1 2 3", "4 1 2 3", "id 4 is in Velocities twice"},
      {"70 1 2 3", "5 1 2 3", ":32: there is no atom with id 5"},
      {"70 4\n", "70 71\n", ":36: there is no atom with id 71"},
      {"70 4\n", "70 70\n", "joins atom 70 to itself"}};
  for (const auto& [pattern, replacement, message] : faults) {
    EXPECT_THAT(error_of(replaced(pattern, replacement)), HasSubstr(message));
  }
  EXPECT_THAT(error_of(one_atom("7 1 2 -1 3 4 5", "full")), HasSubstr("atom 7 has charge -1"));
  EXPECT_THAT(error_of(std::string("\3757zXZ\0", 6)), HasSubstr("is not plain text"));
  EXPECT_THAT(error_of(one_atom("1 1 1.0 0 0.0 0.5 1.5 2.5")),
              HasSubstr("fits no atom style that this version reads, given its 8 columns"));
  EXPECT_THAT(error_of(std::string(3'000'000, 'x')), HasSubstr("a line is at most"));
  EXPECT_THAT([] { summarize({"absent.data"}); },
              is_refused_with("absent.data: cannot read the data file: No such"));
}

TEST(LammpsRead, GivesAnglesAndMolecules) {
  const std::string bent =
      "\n3 atoms\n1 angles\n1 atom types\n2 angle types\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n"
      "Angle Type Labels\n1 wide\n2 sharp\n"
      "Atoms # angle\n1 0 1 1 1 1\n2 7 1 2 1 1\n3 7 1 2 2 1\nAngles\n1 sharp 3 1 2\n";
  const DataFile file(bent);
  EXPECT_EQ(summarize(file.source).group_counts[angle_kind], 1);
  EXPECT_THAT(summarize(file.source).group_types[angle_kind], ElementsAre(2));
  Share share = file.read();
  EXPECT_EQ(share.atoms.at(0).molecule, 0);
  EXPECT_EQ(share.atoms.at(2).molecule, 7);
  share.atoms.clear();
  EXPECT_THAT(rows_of(share),
              ElementsAre("arm 2 1 3 type 2", "arm 3 1 2 type 2", "vertex 1 2 3 type 2"));
  for (const auto& [row, message] :
       std::vector<std::array<std::string, 2>>{{"2 3 1 3", "has atom 3 twice"},
                                               {"2 1 1 3", "has atom 1 twice"},
                                               {"2 3 1 4", ":17: there is no atom with id 4"},
                                               {"3 3 1 2", "\"2 angle types\""},
                                               {"2 3 1", "the 5 columns"}}) {
    EXPECT_THAT(error_of(replaced("sharp 3 1 2", row, bent)), HasSubstr(message));
  }
  const DataFile atomic(one_atom("7 2 3 4 5"), {}, {1, 1, 1}, true);
  EXPECT_THAT([&] { atomic.read(); }, is_refused_with("has no molecule ids"));
}

TEST(LammpsRead, RefusesAFileCutAnywhere) {
  for (std::size_t length = 0; length + 1 < dimer.size(); ++length) {
    EXPECT_NE(error_of(dimer.substr(0, length)), "") << length;
  }
}

TEST(LammpsRead, ReadsPublicFiles) {
  const std::filesystem::path folder = SESTON_SOURCE_DIR "/../shared/inputs";
  if (!exists(folder)) GTEST_SKIP();
  const auto check = [&](const char* name, std::size_t atoms, std::size_t bonds, Double3 first,
                         const std::optional<std::string>& style = {}) {
    const LammpsSource source{folder / name, style};
    const Share share = read_share(source, summarize(source), 0, 1);
    ASSERT_EQ(share.atoms.size(), atoms) << name;
    EXPECT_EQ(share.groups[bond_kind].size(), 2 * bonds) << name;
    EXPECT_EQ(share.atoms[0].position, first) << name;
  };
  check("data.chain", 32000, 31680, {5.09947, 3.82766, 14.0409});
  check("lb_polymer_hybrid.data", 992, 31, {21.0439, 24.2646, 23.1337});
  check("lb_two_colloids.data", 482, 0, {-6, -6, -6}, "molecular");
  check("deletedatoms.data", 10, 9, {11.8998565674, 48.4455718994, 19.0971984863});
  check("mini.data", 1, 0, {11.8998565674, 48.4455718994, 19.0971984863});
  EXPECT_THROW(summarize({folder / "lb_two_colloids.data"}), InputError);
}

TEST(LammpsRead, ReadsAnOrthogonalBoxGivenAsVectors) {
  const std::string text =
      replaced("-5 5 xlo[^M]*", "10 0 0 avec\n0 20 1e-15 bvec\n0 0 30 cvec\n-5 0 1 abc origin\n");
  const Summary summary = summarize(DataFile(text).source);
  EXPECT_EQ(summary.origin, (Double3{-5, 0, 1}));
  EXPECT_EQ(summary.size, (Double3{10, 20, 30}));
  EXPECT_EQ(rows_of(DataFile(text).read()), rows_of(DataFile(dimer).read()));
  EXPECT_THAT(error_of(replaced("0 20 1e-15", "1 20 0", text)), HasSubstr("does not lie along y"));
  EXPECT_THAT(error_of(replaced("10 0 0", "-10 0 0", text)), HasSubstr("must be above 0"));
  EXPECT_THAT(error_of(replaced("0 0 30 cvec", "", text)), HasSubstr("without its \"cvec\""));
  EXPECT_THAT(error_of(replaced("0 0 30 cvec", "1 31 zlo zhi", text)), HasSubstr("in two forms"));
}

TEST(LammpsRead, ReadsGzippedFilesAndRefusesDamagedOnes) {
  // The atom style is inferred by a second reader, which starts beyond the first buffer.
  const std::string padding = "\n#" + std::string(60'000, 'x') + "\n";
  std::string text = replaced(" # bond", "");
  for (int line = 0; line < 20; ++line) text.insert(text.find("Atoms"), padding);
  const DataFile file("");
  gzFile packed = gzopen(file.source.file.c_str(), "wb");
  gzputs(packed, text.c_str());
  gzclose(packed);
  EXPECT_EQ(rows_of(file.read()), rows_of(DataFile(dimer).read()));

  std::filesystem::resize_file(file.source.file, file_size(file.source.file) - 4);
  EXPECT_THAT([&] { file.read(); }, is_refused_with("gzip data are damaged or cut short"));
}

}  // namespace
}  // namespace seston::lammps
