// Fails on the last rank alone, to show that the shared main function passes this on.
#include <gtest/gtest.h>
#include <mpi.h>

TEST(SharedMain, FailsOnTheLastRank) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  EXPECT_NE(rank, ranks - 1);
}
