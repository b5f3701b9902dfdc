#include "prelude.h"

//# clean broadcast-in-both-branches
BEGIN
  if (rank == 0) { x = argc + 2; BCAST(x); } else { puts("waiting"); BCAST(y); x = y; }
  while (x--) MPI_Barrier(W);
END
//# clean broadcast-then-loop-in-both-branches
BEGIN
  if (rank == 0) { x = 3; BCAST(x); for (int i = 0; i < 3; i++) SUM(i, y, W); }
  else { BCAST(x); for (int i = 0; i < x; i++) { puts("."); SUM(i, y, W); } }
END
//# clean flag-broadcast-in-both-branches-of-a-loop
BEGIN
  for (int i = 0; i < 200; i++) {
    if (y) MPI_Barrier(W);
    if (rank == 0) { y = i % 50 == 0; BCAST(y); fflush(stdout); } else BCAST(y);
  }
END
//# clean root-decides-when-to-stop
BEGIN
  double total = 0, part = rank;
  do { MPI_Reduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, 0, W); part /= 4; if (!rank) y = total < 1; BCAST(y); } while (!y);
END
//# bug root-forgets-to-broadcast
BEGIN
  if (rank == 0) x = argc + 2;
  while (x--) MPI_Barrier(W);
END
//# bug broadcast-of-the-other-variable
BEGIN
  if (rank == 0) x = y = 3;
  BCAST(y);
  while (x--) MPI_Barrier(W);
END
//# bug broadcast-too-short
BEGIN
  int sizes[3] = {0};
  if (rank == 0) sizes[0] = sizes[1] = sizes[2] = 2;
  MPI_Bcast(sizes, 2, MPI_INT, 0, W);
  if (sizes[2]) MPI_Barrier(W);
END
//# clean struct-broadcast-as-bytes
struct settings { double tolerance; int steps, every; char name[400]; };
BEGIN
  struct settings s;
  if (rank == 0) { s.tolerance = 0.1; s.steps = argc + 3; s.every = 2; }
  MPI_Bcast(&s, sizeof s, MPI_BYTE, 0, W);
  for (int i = 0; i < s.steps; i++) if (i % s.every == 0) MPI_Barrier(W);
END
//# bug changed-after-the-broadcast
BEGIN
  BCAST(x);
  x += rank;
  if (x > 1) MPI_Barrier(W);
END
//# clean overwritten-before-the-test
BEGIN
  x = rank; printf("%d\n", x); x = size;
  if (x > 1) MPI_Barrier(W);
END
//# clean gathered-everywhere
BEGIN
  int *all = malloc(size * sizeof *all), mine = rank * 7 % 5, best = 0;
  MPI_Allgather(&mine, 1, MPI_INT, all, 1, MPI_INT, W);
  for (int i = 0; i < size; i++) if (all[i] > all[best]) best = i;
  MPI_Bcast(&x, 1, MPI_INT, best, W);
  free(all);
END
//# bug own-entry-of-what-was-gathered
BEGIN
  int *all = malloc(size * sizeof *all), mine = rank % 2;
  MPI_Allgather(&mine, 1, MPI_INT, all, 1, MPI_INT, W);
  if (all[rank]) MPI_Barrier(W);
END
//# bug gathered-on-the-root
BEGIN
  int *all = calloc(size, sizeof *all);
  MPI_Gather(&x, 1, MPI_INT, all, 1, MPI_INT, 0, W);
  if (all[1]) MPI_Barrier(W);
END
//# clean owner-from-maxloc
BEGIN
  struct { double value; int owner; } mine = {rank % 3, rank}, best;
  MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, W);
  MPI_Bcast(&x, 1, MPI_INT, best.owner, W);
END
//# bug source-of-a-message
BEGIN
  MPI_Status status;
  MPI_Sendrecv(&x, 1, MPI_INT, (rank + 1) % size, 0, &y, 1, MPI_INT, MPI_ANY_SOURCE, 0, W, &status);
  if (status.MPI_SOURCE == 0) MPI_Barrier(W);
END
//# bug neighbour-at-the-edge
BEGIN
  MPI_Comm line; int left, right, periodic = 0;
  MPI_Cart_create(W, 1, &size, &periodic, 0, &line);
  MPI_Cart_shift(line, 0, 1, &left, &right);
  if (left >= 0) MPI_Barrier(line);
END
//# bug through-two-pointers
BEGIN
  int *p = &x, **q = &p;
  **q = rank;
  if (x) MPI_Barrier(W);
END
//# bug through-a-copy-of-a-struct
struct place { int size, rank; double weights[8]; };
APART static struct place where(void) { struct place p = {0}; MPI_Comm_size(W, &p.size); MPI_Comm_rank(W, &p.rank); return p; }
BEGIN
  struct place a = where(), b = a;
  if (b.rank) MPI_Barrier(W);
END
//# clean small-struct-by-value
struct place { int rank, size; };
APART static struct place where(void) { struct place p; MPI_Comm_size(W, &p.size); MPI_Comm_rank(W, &p.rank); return p; }
APART static void sync(struct place p) { if (p.size > 1) MPI_Barrier(W); printf("%d\n", p.rank); }
BEGIN
  sync(where());
END
//# clean array-of-structs
struct cell { int owner, steps; };
BEGIN
  struct cell *cells = malloc(size * sizeof *cells);
  for (int i = 0; i < size; i++) { cells[i].owner = rank + i; cells[i].steps = i % 2; fflush(stdout); }
  for (int i = 0; i < size; i++) { if (cells[i].steps) MPI_Barrier(W); printf("%d\n", cells[i].owner); }
END
//# bug array-of-structs-other-field
struct cell { int owner, steps; };
BEGIN
  struct cell *cells = malloc(size * sizeof *cells);
  for (int i = 0; i < size; i++) { cells[i].owner = rank + i; cells[i].steps = i % 2; }
  for (int i = 0; i < size; i++) if (cells[i].owner == 0) MPI_Barrier(W);
END
//# clean field-after-a-buffer
struct solver { int halo[16]; int steps; };
APART static void exchange(struct solver *s, int n, int to) {
  for (int i = 0; i < n; i++) s->halo[i] = to + i;
  MPI_Sendrecv_replace(s->halo, n, MPI_INT, to, 0, to, 0, W, MPI_STATUS_IGNORE);
}
BEGIN
  struct solver *s = malloc(sizeof *s);
  s->steps = 3;
  for (int i = 0; i < s->steps; i++) { exchange(s, argc + 1, rank); MPI_Barrier(W); }
END
//# bug length-of-a-list
struct node { struct node *next; };
BEGIN
  struct node *head = NULL;
  for (int i = 0; i < rank; i++) { struct node *n = malloc(sizeof *n); n->next = head; head = n; }
  for (; head; head = head->next) MPI_Barrier(W);
END
//# bug seeded-by-rank
BEGIN
  srand(rank + 1);
  for (int i = rand() % 7; i > 0; i--) MPI_Barrier(W);
END
//# clean seeded-alike
BEGIN
  srand(42);
  for (int i = rand() % 7; i > 0; i--) MPI_Barrier(W);
END
//# bug name-made-from-the-rank
BEGIN
  char name[32];
  snprintf(name, sizeof name, "%d", rank);
  if (!strcmp(name, "0")) MPI_Barrier(W);
END
//# clean options-parsed-everywhere
BEGIN
  if (argc > 1) sscanf(argv[1], "%d", &x);
  printf("%d %s\n", rank, argv[0]);
  for (int i = 0; i < x; i++) MPI_Barrier(W);
END
//# clean static-counter-in-a-wrapper
APART static void tick(void) { static int calls; if (++calls % 2) MPI_Barrier(W); }
BEGIN
  for (int i = 0; i < size; i++) tick();
END
//# bug static-counter-bumped-by-one-rank
static int calls;
APART static void tick(void) { calls++; }
BEGIN
  if (rank == 1) tick();
  if (calls) MPI_Barrier(W);
END
//# clean wrappers-in-many-contexts
APART static int id(int v) { fflush(stdout); return v; }
APART static int twice(int v) { return id(id(v)); }
APART static int total(int v) { int t; SUM(v, t, W); return t; }
BEGIN
  printf("%d\n", twice(rank));
  if (twice(size) > 1 && twice(total(twice(rank)))) MPI_Barrier(W);
END
//# clean slowest-clock
BEGIN
  double start = MPI_Wtime(), elapsed;
  do { elapsed = MPI_Wtime() - start; MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, W); } while (elapsed < 1e-3);
END
//# bug own-clock unobserved
BEGIN
  for (double start = MPI_Wtime(); MPI_Wtime() - start < 0.01;) MPI_Barrier(W);
END
//# bug exclusive-scan
BEGIN
  MPI_Exscan(&x, &y, 1, MPI_INT, MPI_SUM, W);
  if (y == 1) MPI_Barrier(W);
END
//# clean swapped-buffers
BEGIN
  double *old = calloc(64, sizeof *old), *now = calloc(64, sizeof *now), change;
  old[1] = rank;
  do {
    change = 0;
    for (int i = 1; i < 63; i++) { now[i] = old[i] / 8; change += now[i]; }
    double *t = old; old = now; now = t;
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, W);
  } while (change > 0.01);
END
//# clean same-value-on-both-sides
BEGIN
  if (rank == 0) { puts("a"); x = size; } else x = size;
  if (rank - rank + x > 1) MPI_Barrier(W);
END
//# clean colour-from-a-function
APART static int colour_of(int rank) { return rank % 2 ? 7 : 9; }
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, colour_of(rank), rank, &team);
  switch (colour_of(rank)) { case 7: MPI_Barrier(team); break; default: SUM(x, y, team); }
  MPI_Comm_free(&team);
END
//# clean error-agreed-on
BEGIN
  FILE *f = NULL;
  if (rank == 0) { f = fopen("in", "r"); x = f != NULL; }
  BCAST(x);
  if (!x) { MPI_Finalize(); return 0; }
  if (rank == 0 && fscanf(f, "%d", &y) != 1) y = 0;
  BCAST(y);
  while (y--) MPI_Barrier(W);
END
//# clean own-error-implies-any-error
BEGIN
  int failed = rank > 100, any;
  MPI_Allreduce(&failed, &any, 1, MPI_INT, MPI_MAX, W);
  if (failed || any) { MPI_Finalize(); return 0; }
  MPI_Barrier(W);
END
//# clean count-of-ranks-by-sum
BEGIN
  SUM(x, y, W);
  if (rank < y) MPI_Barrier(W);
END
//# bug size-of-a-message
BEGIN
  MPI_Status status; int data[8];
  MPI_Sendrecv(data, rank % 2, MPI_INT, (rank + 1) % size, 0, data + 4, 4, MPI_INT, MPI_ANY_SOURCE, 0, W, &status);
  MPI_Get_count(&status, MPI_INT, &y);
  if (y) MPI_Barrier(W);
END
//# bug short-circuit
APART static int agree(int v) { int t; SUM(v, t, W); return t; }
BEGIN
  if (rank > 0 && agree(1)) puts("yes");
END
//# bug callback-in-a-struct
struct ops { int n; void (*sync)(void); };
static void wait_all(void) { MPI_Barrier(W); }
static void skip(void) {}
APART static void go(struct ops *o) { o->sync(); }
BEGIN
  struct ops o = {1, skip};
  if (rank) o.sync = wait_all;
  go(&o);
END
//# bug variadic-wrapper
#include <stdarg.h>
APART static void maybe(int n, ...) { va_list l; va_start(l, n); if (va_arg(l, int)) MPI_Barrier(W); va_end(l); }
BEGIN
  maybe(1, rank);
END
//# bug null-on-odd-ranks
BEGIN
  MPI_Barrier(rank % 2 ? MPI_COMM_NULL : W);
END
//# bug root-from-a-loop unobserved
BEGIN
  for (int i = 0; i < rank; i++) y = (y + 1) % size;
  MPI_Bcast(&x, 1, MPI_INT, y, W);
END
//# bug union
BEGIN
  union { int i; char c[4]; } u; u.i = rank;
  if (u.c[0]) MPI_Barrier(W);
END
//# clean bit-fields
BEGIN
  struct { unsigned leads : 1, many : 1; } f = {rank == 0, size > 1};
  printf("%d\n", f.leads);
  for (int i = 0; i < argc; i++) if (f.many) MPI_Barrier(W);
END
//# clean copy-of-a-broadcast-array
BEGIN
  int *a = malloc(16 * sizeof *a), b[16];
  if (rank == 0) for (int i = 0; i < 16; i++) a[i] = rand() % 2;
  MPI_Bcast(a, 16, MPI_INT, 0, W);
  memcpy(b, a, sizeof b);
  for (int i = 0; i < 16; i++) if (b[i]) MPI_Barrier(W);
END
//# clean array-summed-in-place
BEGIN
  int n = argc + 3, *a = calloc(n, sizeof *a);
  a[rank % n] = 1;
  MPI_Allreduce(MPI_IN_PLACE, a, n, MPI_INT, MPI_SUM, W);
  for (int i = 0; i < n; i++) if (a[i]) MPI_Bcast(&x, 1, MPI_INT, i % size, W);
END
//# bug window-written-by-another-rank
BEGIN
  MPI_Win w;
  MPI_Win_create(&y, 4, 4, MPI_INFO_NULL, W, &w);
  MPI_Win_fence(0, w);
  if (rank == 0) MPI_Put(&x, 1, MPI_INT, 1, 0, 1, MPI_INT, w);
  MPI_Win_fence(0, w);
  if (y) MPI_Barrier(W);
END
//# clean packed-parameters unobserved
BEGIN
  char buf[100]; int pos = 0, n = 0; double tol;
  if (!rank) { scanf("%d %lf", &n, &tol); MPI_Pack(&n, 1, MPI_INT, buf, 100, &pos, W); MPI_Pack(&tol, 1, MPI_DOUBLE, buf, 100, &pos, W); MPI_Bcast(buf, 100, MPI_PACKED, 0, W); }
  else { MPI_Bcast(buf, 100, MPI_PACKED, 0, W); MPI_Unpack(buf, 100, &pos, &n, 1, MPI_INT, W); MPI_Unpack(buf, 100, &pos, &tol, 1, MPI_DOUBLE, W); }
  while (n--) MPI_Barrier(W);
END
//# clean parameters-in-a-double-array unobserved
BEGIN
  double v[2], tol; int n;
  if (!rank) { scanf("%d %lf", &n, &tol); v[0] = n; v[1] = tol; }
  MPI_Bcast(v, 2, MPI_DOUBLE, 0, W);
  if (rank) { n = v[0]; tol = v[1]; }
  for (int i = 0; i < n; i++) if (tol > 1) MPI_Barrier(W);
END
//# bug line-from-stdin unobserved
BEGIN
  char line[64];
  while (fgets(line, 64, stdin)) MPI_Barrier(W);
END
//# clean bool-allreduce
BEGIN
  _Bool bad = MPI_Wtime() > 5, any;
  MPI_Allreduce(&bad, &any, 1, MPI_C_BOOL, MPI_LOR, W);
  if (bad) { puts("mine"); MPI_Finalize(); return 0; }
  if (any) { MPI_Finalize(); return 0; }
  MPI_Barrier(W);
END
