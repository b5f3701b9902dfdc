// What the MPI programs of this folder share. They are model-written and model-labelled.
#include <mpi.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define W MPI_COMM_WORLD
#define BEGIN int main(int argc, char **argv) { \
  int rank, size, x = 1, y = 0; \
  MPI_Init(&argc, &argv); MPI_Comm_rank(W, &rank); MPI_Comm_size(W, &size);
#define END MPI_Finalize(); return 0; }
#define BCAST(variable) MPI_Bcast(&(variable), 1, MPI_INT, 0, W)
#define SUM(from, to, comm) MPI_Allreduce(&(from), &(to), 1, MPI_INT, MPI_SUM, comm)
#define APART __attribute__((noinline))
