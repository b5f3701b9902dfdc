#include "prelude.h"

//# bug odd-ranks-swap-two
BEGIN
  if (rank % 2) { MPI_Barrier(W); BCAST(x); } else { BCAST(x); MPI_Barrier(W); }
END
//# bug one-rank-in-particular
BEGIN
  if (rank != 3) MPI_Barrier(W);
END
//# bug only-at-scale unobserved
BEGIN
  if (rank < 512) MPI_Barrier(W);
END
//# bug last-rank
BEGIN
  if (rank + 1 == size) SUM(x, y, W);
END
//# bug extra-barrier-before-a-common-one
BEGIN
  if (!rank) MPI_Barrier(W);
  MPI_Barrier(W);
END
//# bug extra-barrier-before-a-long-loop
BEGIN
  if (!rank) MPI_Barrier(W);
  for (int i = 0; i < 150; i++) MPI_Barrier(W);
END
//# bug switch-without-default unobserved
BEGIN
  switch (rank) { case 0: puts("a"); BCAST(x); break; case 1: BCAST(y); puts("b"); break; }
END
//# clean switch-with-default
BEGIN
  switch (rank) { case 0: puts("a"); BCAST(x); break; case 1: BCAST(y); puts("b"); break; default: BCAST(x); }
END
//# clean enumerated-ranks-of-a-fixed-size
BEGIN
  if (size != 2) { MPI_Finalize(); return 0; }
  if (rank == 0) { puts("a"); MPI_Barrier(W); } else if (rank == 1) { MPI_Barrier(W); puts("b"); }
END
//# clean enumerated-ranks-after-an-assertion
BEGIN
  assert(size == 4);
  if (rank < 2) { puts("a"); MPI_Barrier(W); } else if (rank < 4) { MPI_Barrier(W); puts("b"); }
END
//# clean three-branches-cover-all
BEGIN
  if (rank == 0) MPI_Barrier(W);
  puts("a");
  if (rank == 1) MPI_Barrier(W);
  puts("b");
  if (rank > 1) MPI_Barrier(W);
END
//# clean complement-in-a-long-loop
BEGIN
  for (int i = 0; i < 140; i++) {
    if (rank % 2 == 0) MPI_Barrier(W);
    fflush(stdout);
    if (rank % 2 == 1) MPI_Barrier(W);
  }
END
//# clean complement-across-functions
APART static void early(int r) { if (r) MPI_Barrier(W); }
APART static void late(int r) { if (!r) MPI_Barrier(W); }
BEGIN
  early(rank); puts("between"); late(rank);
END
//# clean complement-of-a-conjunction
BEGIN
  if (rank > 0 && rank < 3) MPI_Barrier(W);
  puts("between");
  if (rank == 0 || rank >= 3) MPI_Barrier(W);
END
//# bug complement-with-a-collective-between
BEGIN
  if (rank) MPI_Barrier(W);
  SUM(x, y, W);
  if (!rank) MPI_Barrier(W);
END
//# clean each-rank-in-its-turn
BEGIN
  for (int i = 0; i < size; i++) if (i == rank) MPI_Barrier(W);
END
//# clean rotating-root-in-two-branches
BEGIN
  for (int i = 0; i < size; i++)
    if (i == rank) { x = rank; MPI_Bcast(&x, 1, MPI_INT, rank, W); } else MPI_Bcast(&y, 1, MPI_INT, i, W);
END
//# clean equal-blocks-of-rows
BEGIN
  for (int i = 5 * rank; i < 5 * rank + 5; i++) MPI_Barrier(W);
END
//# clean equal-long-blocks-of-rows
BEGIN
  for (int i = 200 * rank; i < 200 * (rank + 1); i++) MPI_Barrier(W);
END
//# bug long-loop-one-round-more
BEGIN
  for (int i = 0; i < 200 + (rank == 0); i++) MPI_Barrier(W);
END
//# bug long-cyclic-loop unobserved
BEGIN
  for (int i = rank; i < 1000001; i += size) MPI_Barrier(W);
END
//# bug late-round-of-a-loop
BEGIN
  for (int i = 0; i < 200; i++) { if (i == 180 && rank == 0) MPI_Barrier(W); fflush(stdout); }
END
//# clean loop-against-straight-code
BEGIN
  if (rank) for (int i = 0; i < 3; i++) MPI_Barrier(W); else { MPI_Barrier(W); MPI_Barrier(W); MPI_Barrier(W); }
END
//# bug loops-of-unequal-length
BEGIN
  if (rank) for (int i = 0; i < size; i++) MPI_Barrier(W); else for (int i = 0; i <= size; i++) MPI_Barrier(W);
END
//# clean counting-up-and-down
BEGIN
  if (rank) for (int i = 0; i < size; i++) MPI_Barrier(W); else for (int i = size; i > 0; i--) { MPI_Barrier(W); puts("."); }
END
//# bug continue-skips-a-barrier
BEGIN
  for (int i = 0; i < 4; i++) { if (i < rank) continue; MPI_Barrier(W); }
END
//# bug goto-skips-a-barrier
BEGIN
  if (rank == 1) goto done;
  MPI_Barrier(W);
done:
END
//# bug count-of-a-local-loop
BEGIN
  for (int i = rank; i < 9; i += size) { printf("%d\n", i); y++; }
  while (y--) MPI_Barrier(W);
END
//# bug finalize-and-exit-in-a-loop
BEGIN
  for (int i = 2; i < 20; i++) { if (rank == i) { MPI_Finalize(); exit(0); } fflush(stdout); }
  MPI_Barrier(W);
END
//# clean finalize-on-each-side
BEGIN
  MPI_Barrier(W);
  if (rank) { MPI_Finalize(); exit(0); }
  puts("last");
END
//# clean assertions-in-a-loop
BEGIN
  int steps = 0;
  for (int i = 0; i < size; i++) { assert(rank + i < 100000); SUM(x, y, W); steps++; }
  if (steps > 2) MPI_Barrier(W);
END
//# bug after-an-assertion-in-a-loop
BEGIN
  for (int i = 0; i < size; i++) { assert(MPI_Wtime() >= 0); if (rank == i + 1) MPI_Barrier(W); SUM(x, y, W); }
END
//# clean abort-behind-a-wrapper
APART static void die(const char *why) { puts(why); MPI_Abort(W, 1); }
BEGIN
  if (rank > 1000) { die("too many"); return 1; }
  MPI_Barrier(W);
END
//# clean error-codes-are-checked
BEGIN
  if (BCAST(x) != MPI_SUCCESS) { MPI_Finalize(); return 1; }
  MPI_Barrier(W);
END
//# bug under-three-options unobserved
BEGIN
  if (argc > 3 && !strcmp(argv[1], "-a") && atoi(argv[2]) == 77 && getenv("B")) if (rank) MPI_Barrier(W);
END
//# clean command-loop
BEGIN
  if (rank == 0) {
    for (int i = 0; i < 5; i++) { x = 1; BCAST(x); SUM(i, y, W); }
    x = 0; BCAST(x);
  } else for (;;) { BCAST(x); if (!x) break; SUM(rank, y, W); }
END
//# bug command-loop-never-stopped
BEGIN
  if (rank == 0) for (int i = 0; i < 5; i++) { x = 1; BCAST(x); SUM(i, y, W); }
  else for (;;) { BCAST(x); if (!x) break; SUM(rank, y, W); }
END
//# clean commands-in-a-struct
struct order { int what, count, spare; };
APART static void send(int what) { struct order o = {what, 2, 0}; MPI_Bcast(&o, 3, MPI_INT, 0, W); }
BEGIN
  if (rank == 0) { send(1); MPI_Barrier(W); send(2); SUM(x, y, W); send(0); }
  else for (struct order o; MPI_Bcast(&o, 3, MPI_INT, 0, W), o.what;) if (o.what == 1) MPI_Barrier(W); else SUM(x, y, W);
END
//# clean consensus-by-ibarrier
BEGIN
  MPI_Request send, barrier;
  int done = 0, entered = 0, flag;
  MPI_Issend(&x, 1, MPI_INT, (rank + 1) % size, 0, W, &send);
  while (!done) {
    MPI_Iprobe(MPI_ANY_SOURCE, 0, W, &flag, MPI_STATUS_IGNORE);
    if (flag) MPI_Recv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, MPI_STATUS_IGNORE);
    if (entered) MPI_Test(&barrier, &done, MPI_STATUS_IGNORE);
    else { MPI_Test(&send, &flag, MPI_STATUS_IGNORE); if (flag) { MPI_Ibarrier(W, &barrier); entered = 1; } }
  }
END
//# bug recursion-far-from-its-end
APART static void down(int n) { if (n > 0) { MPI_Barrier(W); down(n - 1); puts("up"); } }
BEGIN
  down(rank + 10);
END
//# bug mutual-recursion
APART static void odd(int n);
APART static void even(int n) { if (n) { MPI_Barrier(W); odd(n - 1); } }
APART static void odd(int n) { if (n) even(n - 1); }
BEGIN
  even(2 * rank);
END
//# bug table-of-functions
static void wait_all(void) { MPI_Barrier(W); }
static void skip(void) { puts("skip"); }
static void (*const table[])(void) = {wait_all, skip};
BEGIN
  table[rank % 2]();
END
//# bug collective-through-a-pointer
APART static void apply(int (*f)(MPI_Comm), int when) { if (when) f(W); }
BEGIN
  apply(MPI_Barrier, rank);
END
//# bug root-in-one-branch unobserved
BEGIN
  if (rank == 0) MPI_Reduce(&x, &y, 1, MPI_INT, MPI_SUM, 0, W);
  else MPI_Reduce(&x, &y, 1, MPI_INT, MPI_SUM, argc == 1, W);
END
//# bug operation-in-one-branch unobserved
BEGIN
  if (rank == 0) MPI_Reduce(&x, &y, 1, MPI_INT, MPI_SUM, 0, W); else MPI_Reduce(&x, &y, 1, MPI_INT, MPI_MAX, 0, W);
END
//# bug operation-from-a-table unobserved
BEGIN
  MPI_Op ops[2] = {MPI_SUM, MPI_PROD};
  MPI_Allreduce(&x, &y, 1, MPI_INT, ops[rank & 1], W);
END
//# clean root-is-the-own-rank-on-the-root
BEGIN
  if (rank == size - 1) MPI_Reduce(MPI_IN_PLACE, &y, 1, MPI_INT, MPI_SUM, rank, W);
  else MPI_Reduce(&x, NULL, 1, MPI_INT, MPI_SUM, size - 1, W);
END
//# clean large-count-matches-plain
BEGIN
  if (rank) MPI_Bcast_c(&x, 1, MPI_INT, 0, W); else PMPI_Bcast(&x, 1, MPI_INT, 0, W);
END
//# bug persistent-start-on-one-rank
BEGIN
  MPI_Request request;
  MPI_Barrier_init(W, MPI_INFO_NULL, &request);
  if (rank == 0) { MPI_Start(&request); MPI_Wait(&request, MPI_STATUS_IGNORE); }
  MPI_Request_free(&request);
END
//# clean failing-status-ends-the-job
BEGIN
  for (int i = 0; i < 3; i++) {
    MPI_Scan(&x, &y, 1, MPI_INT, MPI_SUM, W);
    if (y != rank + 1) { puts("wrong sum"); return 1; }
  }
END
//# bug early-success
BEGIN
  if (rank == 1) return 0;
  MPI_Barrier(W);
END
//# bug early-exit-with-success
BEGIN
  if (rank == 1) exit(0);
  MPI_Barrier(W);
END
//# clean persistent-broadcast-of-a-flag
BEGIN
  MPI_Request request;
  MPI_Bcast_init(&y, 1, MPI_INT, 0, W, MPI_INFO_NULL, &request);
  for (int i = 0; !y; i++) { if (rank == 0) y = i > 2; MPI_Start(&request); MPI_Wait(&request, MPI_STATUS_IGNORE); }
  MPI_Request_free(&request);
END
//# bug nested-loops-by-rank unobserved
BEGIN
  for (int t = 0; t < 1000; t++) for (int i = 0; i < 500; i++) for (int j = rank; j < 3; j++) MPI_Barrier(W);
END
//# clean nested-loops-in-both-branches unobserved
BEGIN
  if (rank) for (int t = 0; t < 100; t++) for (int i = 0; i < 100; i++) { MPI_Barrier(W); puts("."); }
  else for (int t = 0; t < 100; t++) for (int i = 0; i < 100; i++) MPI_Barrier(W);
END
//# bug after-nested-loops-in-both-branches unobserved
BEGIN
  if (rank) { for (int t = 0; t < 100; t++) for (int i = 0; i < 100; i++) { MPI_Barrier(W); puts("."); } SUM(x, y, W); }
  else for (int t = 0; t < 100; t++) for (int i = 0; i < 100; i++) MPI_Barrier(W);
END
