int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_max_threads(void), puts(const char *), work(int);
int a[100], flag;
#define PARALLEL int main(int argc, char **argv) { _Pragma("omp parallel")

//# bug barrier-in-a-loop-by-thread
PARALLEL for (int i = omp_get_thread_num(); i < 10; i += omp_get_num_threads()) {
#pragma omp barrier
}}
//# bug orphaned-barrier-in-single
static void wait_all(void) {
#pragma omp barrier
}
PARALLEL {
#pragma omp single
  wait_all();
}}
//# bug orphaned-barrier-in-a-shared-loop
static void wait_all(void) {
#pragma omp barrier
}
PARALLEL {
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 9; i++) wait_all();
}}
//# clean flag-set-by-single
PARALLEL {
#pragma omp single
  flag = work(omp_get_thread_num());
  if (flag) {
#pragma omp barrier
  }
}}
//# bug flag-set-without-waiting
PARALLEL {
#pragma omp single nowait
  flag = 1;
  if (flag) {
#pragma omp barrier
  }
}}
//# clean copyprivate
PARALLEL {
  int n;
#pragma omp single copyprivate(n)
  n = work(omp_get_thread_num());
  while (n-- > 0) {
#pragma omp barrier
  }
}}
//# clean loop-on-a-reduction
PARALLEL do {
#pragma omp barrier
#pragma omp single
  flag = 0;
#pragma omp for reduction(+ : flag)
  for (int i = 0; i < 100; i++) flag += a[i] = work(a[i]);
} while (flag); }
//# bug ticket-from-an-atomic
PARALLEL {
  int ticket;
#pragma omp atomic capture
  ticket = flag++;
  if (ticket == 0) {
#pragma omp barrier
  }
}}
//# bug ticket-from-a-critical-section
PARALLEL {
  int ticket;
#pragma omp critical
  ticket = flag++;
  if (ticket == 0) {
#pragma omp barrier
  }
}}
//# clean nested-team-on-one-thread
PARALLEL if (omp_get_thread_num() == 0) {
#pragma omp parallel
  {
    puts("inner");
#pragma omp barrier
    puts("inner");
  }
}}
//# clean sections
PARALLEL {
#pragma omp sections
  {
#pragma omp section
    puts("a");
#pragma omp section
    puts("b");
  }
#pragma omp for schedule(guided) nowait
  for (int i = 0; i < argc; i++) a[i] = work(i);
#pragma omp barrier
}}
//# clean team-of-two
int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    puts("a");
#pragma omp barrier
  } else if (omp_get_thread_num() == 1) {
#pragma omp barrier
    puts("b");
  }
}
//# clean team-under-a-rank
#include "prelude.h"
BEGIN
  if (rank == 0) {
#pragma omp parallel
    if (x + rank) {
#pragma omp barrier
    }
  }
#pragma omp parallel
#pragma omp master
  MPI_Barrier(W);
END
//# bug rank-inside-a-team
#include "prelude.h"
BEGIN
#pragma omp parallel
  {
#pragma omp barrier
#pragma omp single
    if (rank) MPI_Barrier(W);
  }
END
//# clean below-the-most-threads
PARALLEL if (omp_get_thread_num() < omp_get_max_threads()) {
#pragma omp barrier
}}
//# bug flag-set-by-a-task
int main(void) {
  int is_set = 0;
#pragma omp task shared(is_set)
  is_set = 1;
#pragma omp taskwait
#pragma omp parallel
  if (is_set) {
    if (omp_get_thread_num() == 0) {
#pragma omp barrier
    }
  }
}
