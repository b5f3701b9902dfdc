#include "prelude.h"

//# bug rank-kept-in-a-global unobserved
static int my_rank;
static MPI_Comm all;
void library_sync(void) { if (my_rank == 0) MPI_Barrier(all); }
void library_init(MPI_Comm comm) { MPI_Comm_dup(comm, &all); MPI_Comm_rank(all, &my_rank); }
//# clean size-kept-in-a-global unobserved
static int my_rank, count, ready;
static MPI_Comm all;
void library_sync(void) { if (ready && count > 1) MPI_Barrier(all); printf("%d\n", my_rank); }
void library_init(MPI_Comm comm) { MPI_Comm_dup(comm, &all); MPI_Comm_rank(all, &my_rank); MPI_Comm_size(all, &count); ready = 1; }
//# clean null-communicator-from-the-caller unobserved
int library_sum(MPI_Comm comm, int value, int root) {
  int rank, total = 0;
  if (comm == MPI_COMM_NULL) return 0;
  MPI_Comm_rank(comm, &rank);
  if (rank == root) MPI_Reduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, root, comm);
  else MPI_Reduce(&value, &total, 1, MPI_INT, MPI_SUM, root, comm);
  return value;
}
//# bug unknown-function-of-the-rank unobserved
int has_work(int rank);
BEGIN
  if (has_work(rank)) MPI_Barrier(W);
END
//# clean unknown-function-of-the-size unobserved
void choose_steps(int size, int *steps);
BEGIN
  choose_steps(size, &y);
  while (y-- > 0) MPI_Barrier(W);
END
//# bug steps-from-standard-input unobserved
BEGIN
  if (scanf("%d", &x) == 1) MPI_Barrier(W);
END
//# bug rank-kept-in-a-struct unobserved
struct solver { int steps, rank; MPI_Comm comm; };
struct solver *solver_new(MPI_Comm comm) {
  struct solver *s = malloc(sizeof *s);
  s->comm = comm; MPI_Comm_rank(comm, &s->rank); MPI_Comm_size(comm, &s->steps);
  return s;
}
void solver_step(const struct solver *s) { if (s->rank) MPI_Barrier(s->comm); }
//# clean size-kept-in-a-struct unobserved
typedef struct { int steps, rank; MPI_Comm comm; } solver;
void solver_init(solver *s, MPI_Comm comm) { s->comm = comm; MPI_Comm_rank(comm, &s->rank); MPI_Comm_size(comm, &s->steps); }
void solver_step(const solver *s, const int *more) { for (int i = 0; i < s->steps + more[1]; i++) MPI_Barrier(s->comm); }
