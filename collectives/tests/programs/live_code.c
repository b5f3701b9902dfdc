// Code that a checker could take for dead, and differences that it could lose on the way.
#include "prelude.h"
#include <signal.h>
#define ALONE if (rank == 1) MPI_Barrier(W);
struct node { int key; struct node *next; };
static struct node *list;
APART static void append(int key) {
  struct node *fresh = calloc(1, sizeof *fresh), **link = &list;
  fresh->key = key;
  while (*link) link = &(*link)->next;
  *link = fresh;
}
APART static struct node *find(int key) {
  struct node *at = list;
  while (at && at->key != key) at = at->next;
  return at;
}
APART static int last_key(void) {
  struct node *at = list;
  while (at->next) at = at->next;
  return at->key;
}
//# bug after-a-walk-to-the-tail
BEGIN
  append(1); append(2); append(3); append(4);
  y = last_key();
  ALONE
END
//# bug key-of-a-later-node
BEGIN
  append(1); append(2); append(3);
  if (find(3)) ALONE
END
//# bug rank-in-the-last-node
BEGIN
  append(0); append(0); append(rank);
  if (last_key()) MPI_Barrier(W);
END
//# clean rank-in-the-first-node
BEGIN
  append(rank); append(0); append(size);
  if (last_key() > 2) MPI_Barrier(W);
END
//# clean a-barrier-for-each-node
BEGIN
  append(rank); append(2); append(3);
  for (struct node *at = list; at; at = at->next) MPI_Barrier(W);
END
//# bug written-on-a-walk
BEGIN
  append(0); append(0); append(0);
  for (struct node *at = list; at; at = at->next) at->key = rank;
  if (list->next->next->key) MPI_Barrier(W);
END
//# bug list-built-in-a-loop
BEGIN
  for (int i = 0; i < size + 3; i++) append(i);
  if (last_key() > 2) ALONE
END
//# bug long-list
#define FIVE(n) append(n); append(n + 1); append(n + 2); append(n + 3); append(n + 4);
BEGIN
  FIVE(0) FIVE(5) FIVE(10) FIVE(15) FIVE(20) FIVE(25)
  if (find(29)) ALONE
END
//# bug swapped-buffers
BEGIN
  int *now = calloc(4, sizeof *now), *then = calloc(4, sizeof *then), *second = then;
  for (int i = 0; i < size + 1; i++) { now[0] = rank; int *old = now; now = then; then = old; }
  if (second[0]) MPI_Barrier(W);
END
//# bug uneven-steps
BEGIN
  int steps[8] = {1, 2, 9, 3, 9, 9, 0, 0}, *at = steps;
  steps[7] = argc;
  while (*at) at += *at;
  ALONE
END
//# bug walk-backwards
BEGIN
  int flags[6] = {0};
  for (int *at = flags + 5; at != flags + argc; at--) *at = rank;
  if (flags[2]) MPI_Barrier(W);
END
//# bug long-chain-of-variables
BEGIN
  int a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0, j = 0;
  for (int round = 0; round < 20 * argc; round++) { a = b; b = c; c = d; d = e; e = f; f = g; g = h; h = i; i = j; j = 1; }
  if (a) ALONE
END
//# bug deep-in-a-recursion
static int depth;
APART static void down(int rank) { if (++depth == 7) ALONE if (depth < 9) down(rank); puts("up"); }
BEGIN
  down(rank);
END
//# bug barrier-before-the-test-of-a-recursion
APART static void down(int n) { MPI_Barrier(W); if (n > 0) down(n - 1); puts("up"); }
BEGIN
  down(rank + 10);
END
//# bug rank-handed-down-late
APART static void down(int n, int a, int b, int c, int d, int e) { if (a) MPI_Barrier(W); if (n) down(n - 1, b, c, d, e, 0); puts("up"); }
BEGIN
  down(5 + argc, 0, 0, 0, 0, rank);
END
//# bug recursion-along-a-list
APART static void visit(struct node *at) { if (at) { if (at->key) MPI_Barrier(W); visit(at->next); puts("up"); } }
BEGIN
  struct node f = {rank, 0}, e = {0, &f}, d = {0, &e}, c = {0, &d}, b = {0, &c}, a = {0, &b};
  visit(&a);
END
//# clean sorting-by-recursion
APART static void sort(int *values, int count) {
  if (count < 2) return;
  int low = 0;
  for (int i = 1; i < count; i++) if (values[i] < values[0]) { int moved = values[++low]; values[low] = values[i]; values[i] = moved; }
  int pivot = values[0]; values[0] = values[low]; values[low] = pivot;
  sort(values, low); sort(values + low + 1, count - low - 1);
}
BEGIN
  int values[50];
  for (int i = 0; i < 50; i++) values[i] = (i * 7 + rank) % 13;
  sort(values, 50);
  SUM(values[0], y, W);
END
//# clean tree-by-recursion
struct tree { int key; struct tree *left, *right; };
APART static struct tree *insert(struct tree *at, int key) {
  if (!at) { at = calloc(1, sizeof *at); at->key = key; }
  else if (key < at->key) at->left = insert(at->left, key);
  else at->right = insert(at->right, key);
  return at;
}
APART static int total(struct tree *at) { return at ? at->key + total(at->left) + total(at->right) : 0; }
BEGIN
  struct tree *root = 0;
  for (int i = 0; i < 20; i++) root = insert(root, (i * 7 + rank) % 13);
  x = total(root);
  SUM(x, y, W);
END
//# clean halving-by-recursion
APART static void halve(MPI_Comm comm) {
  int rank, size; MPI_Comm half;
  MPI_Comm_rank(comm, &rank); MPI_Comm_size(comm, &size);
  if (size == 1) return;
  MPI_Comm_split(comm, rank < size / 2, rank, &half);
  halve(half);
  MPI_Comm_free(&half);
}
BEGIN
  halve(W);
END
//# clean cycles-by-recursion
APART static void cycle(int level, int *work) { SUM(work[0], work[1], W); if (level) { cycle(level - 1, work); cycle(level - 1, work); } work[0]++; }
BEGIN
  int work[2] = {rank, 0};
  cycle(4, work);
END
//# bug success-through-a-helper unobserved
APART static void quit(int status) { exit(status); }
BEGIN
  if (argc > 5) quit(2);
  if (rank == 1) quit(0);
  MPI_Barrier(W);
END
//# bug collective-through-a-pointer-before-an-abort unobserved
static void wait_all(void) { MPI_Barrier(W); }
void (*hook)(void) = wait_all;
BEGIN
  if (rank == 1) { hook(); abort(); }
END
//# bug pointer-from-a-filled-table
static void wait_all(int code) { MPI_Barrier(W); }
BEGIN
  void (**table)(int) = malloc(100 * sizeof *table);
  for (int i = 0; i < 99 + argc; i++) table[i] = wait_all;
  if (rank == 1) table[argc](0);
END
//# clean pointer-from-a-filled-table
static void wait_all(int code) { MPI_Barrier(W); }
BEGIN
  void (**table)(int) = malloc(100 * sizeof *table);
  for (int i = 0; i < 99 + argc; i++) table[i] = wait_all;
  table[argc](rank);
END
//# bug flag-set-by-a-handler
static int is_set;
static void handle(int number) { is_set = 1; }
BEGIN
  signal(SIGUSR1, handle); raise(SIGUSR1);
  if (is_set && rank == 1) MPI_Barrier(W);
END
//# bug later-field-set-by-a-library
#include <sys/stat.h>
BEGIN
  struct stat status = {0};
  stat("/", &status);
  if (status.st_mode) ALONE
END
//# clean struct-shown-to-a-library-by-one-rank
#include <time.h>
BEGIN
  struct tm when = {.tm_mday = 3};
  if (rank == 0) timegm(&when);
  if (when.tm_mday) MPI_Barrier(W);
END
//# bug end-of-a-number
BEGIN
  char *end = 0;
  strtol(argv[0], &end, 10);
  if (end) ALONE
END
//# bug start-of-a-counted-list
BEGIN
  MPI_Request requests[2];
  MPI_Barrier_init(W, MPI_INFO_NULL, &requests[0]); MPI_Barrier_init(W, MPI_INFO_NULL, &requests[1]);
  if (rank == 1) { MPI_Startall(argc, requests); MPI_Waitall(argc, requests, MPI_STATUSES_IGNORE); }
END
//# clean start-of-a-counted-list
BEGIN
  MPI_Request requests[2];
  MPI_Barrier_init(W, MPI_INFO_NULL, &requests[0]); MPI_Barrier_init(W, MPI_INFO_NULL, &requests[1]);
  for (int i = 0; i < argc; i++) { MPI_Start(&requests[i]); MPI_Wait(&requests[i], MPI_STATUS_IGNORE); }
END
