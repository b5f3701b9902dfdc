#include "prelude.h"

//# clean padded-rounds
BEGIN
  int mine = 3 + rank % 3, most, i;
  MPI_Allreduce(&mine, &most, 1, MPI_INT, MPI_MAX, W);
  for (i = 0; i < mine; i++) { puts("real"); MPI_Barrier(W); }
  for (; i < most; i++) MPI_Barrier(W);
END
//# clean padded-unsigned
BEGIN
  unsigned long mine = 3 + rank % 3, most, i;
  MPI_Allreduce(&mine, &most, 1, MPI_UNSIGNED_LONG, MPI_MAX, W);
  for (i = 0; i < mine; i++) { puts("real"); MPI_Barrier(W); }
  for (; i < most; i++) MPI_Barrier(W);
END
//# clean counter-in-own-round
BEGIN
  for (int i = 0; i < size; i++) if (i == rank) { puts("me"); y++; }
  while (y--) MPI_Barrier(W);
END
//# bug unequal-counts
BEGIN
  int *counts = malloc(size * sizeof *counts);
  for (int i = 0; i < size; i++) counts[i] = 10 / size + (i < 10 % size);
  for (int i = 0; i < counts[rank]; i++) MPI_Barrier(W);
END
//# clean checked-allocations
APART static int gather(int rank, int size) {
  if (rank == 0) { char **names = malloc(size * sizeof *names); if (!names) return -1;
    for (int i = 0; i < size; i++) { names[i] = malloc(i + 1); if (!names[i]) return -1; fputs(names[i], stdout); } }
  return MPI_Barrier(W);
}
BEGIN gather(rank, size); END
//# clean divisible-cyclic unobserved
BEGIN
  int n = atoi(argv[1]);
  if (n % size) { MPI_Finalize(); return 0; }
  for (int i = rank; i < n; i += size) MPI_Barrier(W);
END
//# clean divisible-cyclic-abort unobserved
BEGIN
  int n = atoi(argv[1]);
  if (n % size) MPI_Abort(W, 1);
  for (int i = rank; i < n; i += size) MPI_Barrier(W);
END
//# clean own-entry-of-a-table
BEGIN
  int *counts = malloc(size * sizeof *counts);
  for (int i = 0; i < size; i++) { counts[i] = argc + 2; fflush(stdout); }
  for (int i = 0; i < counts[rank]; i++) MPI_Barrier(W);
END
//# bug padded-too-little
BEGIN
  int mine = 3 + rank % 3, least, i;
  MPI_Allreduce(&mine, &least, 1, MPI_INT, MPI_MIN, W);
  for (i = 0; i < mine; i++) { puts("real"); MPI_Barrier(W); }
  for (; i < least; i++) MPI_Barrier(W);
END
//# bug counter-up-to-own-round
BEGIN
  for (int i = 0; i < size; i++) if (i <= rank) { puts("me"); y++; }
  while (y--) MPI_Barrier(W);
END
//# bug flag-from-a-late-round
BEGIN
  for (int i = 0; i < 200; i++) { if (y) MPI_Barrier(W); if (i == 180 && rank == 0) y = 1; BCAST(x); }
END
//# bug flag-from-a-long-local-loop
BEGIN
  for (int i = 0; i < 1000; i++) if (i == 900 + rank && i % 2) { puts("odd"); y = 1; }
  if (y) MPI_Barrier(W);
END
//# bug work-adds-up-past-a-limit unobserved
BEGIN
  for (int step = 0; step < 10; step++) { y += MPI_Wtime(); if (y > 1000) MPI_Barrier(W); BCAST(x); }
END
//# bug local-count-past-a-limit unobserved
BEGIN
  for (int i = rank; i < atoi(argv[1]); i += size) { puts("."); y += 2; }
  if (y > 5000) MPI_Barrier(W);
END
//# bug cyclic-loop-that-need-not-divide unobserved
BEGIN
  int n = atoi(argv[1]);
  if (n % 2) MPI_Abort(W, 1);
  for (int i = rank; i < n; i += size) MPI_Barrier(W);
END
//# clean counter-stored-on-both-sides
static int steps;
BEGIN
  for (int i = 0; i < atoi(argc > 1 ? argv[1] : "3"); i++) {
    if (rank == i) { puts("mine"); steps += 2; } else { steps++; puts("other"); steps++; }
    BCAST(x);
  }
  if (steps > 4) MPI_Barrier(W);
END
//# clean counter-in-a-long-loop unobserved
BEGIN
  for (int i = 0; i < 1000; i++) {
    if (y % 10 == 0) MPI_Barrier(W);
    y += rank > i ? 3 + rank : rank + 3;
    if (rank % 2) { fflush(stdout); y -= rank; } else y = y - rank;
    BCAST(x);
  }
END
