// A table keeps its rows, however it was cut or saved again.
#include <gmock/gmock.h>

#include "io/results/table_file.hpp"
#include "scratch_folder.hpp"
#include "seston/error.hpp"

namespace seston {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Table, GoesOnAfterACutAtAnyByte) {
  const ScratchFolder folder;
  const auto path = folder / "table.csv";
  const auto finish = [&] {
    TableFile table(path, {"time", "a,\"b\""}, MPI_COMM_WORLD);
    for (const int step : {0, 10, 20}) {
      if (step > table.last_step()) table.append(step, {step / 3.0, 1e-300});
    }
  };
  finish();
  const std::string whole = contents_of(path);
  EXPECT_EQ(whole,
            "step,time,\"a,\"\"b\"\"\"\n0,0,1e-300\n10,3.3333333333333335,1e-300\n"
            "20,6.666666666666667,1e-300\n");
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    put_contents(path, whole.substr(0, size));
    TableFile::truncate(path, 15, "", MPI_COMM_WORLD);
    finish();
    EXPECT_EQ(contents_of(path), whole) << size;
  }
}

TEST(Table, TakesUpAResavedFileButNotOtherColumns) {
  const ScratchFolder folder;
  const auto path = folder / "table.csv";
  put_contents(path, "\xEF\xBB\xBFstep,time\r\n0,0\r\n\r\n5,1\r\n10,2\r\n");
  TableFile::truncate(path, 5, "", MPI_COMM_WORLD);
  EXPECT_EQ(TableFile(path, {"time"}, MPI_COMM_WORLD).last_step(), 5);
  EXPECT_THAT([&] { TableFile(path, {"mass"}, MPI_COMM_WORLD); },
              ThrowsMessage<InputError>(HasSubstr("step,mass")));
}

class SavedTable : public testing::Test {
 protected:
  /// Resumes from step 10, and adds the row of step 15.
  std::string resume(const std::string& text) const {
    put_contents(path, text);
    TableFile::check(path, expected, MPI_COMM_WORLD);
    TableFile::truncate(path, 10, expected.known_row, MPI_COMM_WORLD);
    TableFile(path, expected.columns, MPI_COMM_WORLD).append(15, {3, 4});
    return contents_of(path);
  }

  ScratchFolder folder;
  std::filesystem::path path = folder / "table.csv";
  TableExpectation expected{.columns = {"time", "mass"},
                            .first_new_step = 11,
                            .known_row = "step,time,mass\n10,2,1.5004\n"};
};

TEST_F(SavedTable, GivesTheCleanFile) {
  using namespace std::string_literals;
  const std::vector<std::string> texts{
      "step,time,mass\n0,0,nan\n10,2,1.5\n20,4,1\n30,6",
      "\xEF\xBB\xBF\"step\",\"time\",\"mass\"\r\n\"0\",\"0\",\"\"\r\n\"10\",\"2\",\"1.5\"\r\n",
      "step,time,mass\r0,0,NA\r1e+01,2,1.5\r",
      "\nstep, time, mass\n\n0.0, 0, \n,,\n10.0 ,2,\t1.5\n\n",
      "mass,step,time\nnan,0,0\n1.5,10,2\n",
      "step,time,mass\n0,0,nan\n10,2,1.5\n\0\0\0\0.5\n30,6,1\n"s};
  for (const std::string& text : texts) {
    EXPECT_EQ(resume(text), "step,time,mass\n0,0,nan\n10,2,1.5\n15,3,4\n") << text;
  }
}

TEST_F(SavedTable, NeedsNoLineBreakAfterTheRowThatTheCheckpointHas) {
  EXPECT_EQ(resume("step,time,mass\n10,2,1.5004"), "step,time,mass\n10,2,1.5004\n15,3,4\n");
}

TEST_F(SavedTable, GetsTheColumnsThatItLacks) {
  EXPECT_EQ(resume("step,mass\n0,0.10000000000000002\n10,1.5\n"),
            "step,time,mass\n0,nan,0.10000000000000002\n10,nan,1.5\n15,3,4\n");
}

TEST_F(SavedTable, IsRefusedUnchangedWithTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"step;time;mass\n0;0;1\n", ":1: \"step;time;mass\" is not the header"},
      {"My run\nstep,time,mass\n0,0,1\n", ":1: \"My run\" is not the header"},
      {",step,time,mass\n0,0,0,1\n", ":1: column 1, \"\", is not one of"},
      {"step,time,mass\n0,0,\"1,5\"\n", ":2: \"1,5\" in the column \"mass\" is not a number"},
      {"step,time,mass\n0,0,1,5\n", ":2: the header has 3 cells"},
      {"step,time,mass\n0.5,0,1\n", ":2: \"0.5\" is not a step"},
      {"step,time,mass\n20,4,1\n10,2,1.5\n", ":3: step 10 follows step 20"},
      {"step,time,mass\n10,2,1.5\nmean,1,1\n", ":3: \"mean\" in the column \"step\""},
      {"step,time,mass\n0,\"0,1\n10,2,1.5\n", ":2: a quotation mark is not closed"},
      {"step,time,mass\n10,2,1.", ":2: the last number may be incomplete"},
      {"step,time,mass\n10,2,1.6\n", ":2: mass is 1.6 at step 10"}};
  for (const auto& [text, cause] : cases) {
    const std::string& given = text;
    EXPECT_THAT([&] { resume(given); }, ThrowsMessage<InputError>(HasSubstr("table.csv" + cause)));
    EXPECT_EQ(contents_of(path), text);
  }
}

}  // namespace
}  // namespace seston
