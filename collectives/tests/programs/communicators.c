#include "prelude.h"

//# bug world-against-a-half
BEGIN
  MPI_Comm half;
  MPI_Comm_split(W, rank % 2, rank, &half);
  if (rank % 2) half = W;
  MPI_Barrier(half);
END
//# bug world-against-its-duplicate
BEGIN
  MPI_Comm copy;
  MPI_Comm_dup(W, &copy);
  MPI_Barrier(rank ? copy : W);
END
//# bug self-on-one-rank
BEGIN
  MPI_Barrier(rank ? W : MPI_COMM_SELF);
END
//# clean halves-do-different-work
BEGIN
  MPI_Comm half;
  MPI_Comm_split(W, rank < size / 2, rank, &half);
  if (rank < size / 2) { MPI_Barrier(half); MPI_Barrier(half); } else SUM(x, y, half);
  MPI_Barrier(W);
  MPI_Comm_free(&half);
END
//# clean split-in-each-branch
BEGIN
  MPI_Comm part;
  if (rank == 0) { MPI_Comm_split(W, 0, 0, &part); puts("alone"); } else MPI_Comm_split(W, 1, rank, &part);
  if (rank) MPI_Barrier(part);
END
//# clean loop-by-colour
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank % 3, rank, &team);
  for (int i = 0; i <= rank % 3; i++) MPI_Barrier(team);
END
//# bug size-of-a-team-guards-the-world
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank == 0, rank, &team);
  MPI_Comm_size(team, &y);
  if (y > 1) MPI_Barrier(W);
END
//# clean size-of-a-team-guards-the-team
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank == 0, rank, &team);
  MPI_Comm_size(team, &y);
  if (y > 1) MPI_Barrier(team);
END
//# bug sum-of-a-team-guards-the-world
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank % 2, rank, &team);
  SUM(rank, y, team);
  if (y > 2) MPI_Barrier(W);
END
//# clean sum-of-a-team-guards-the-team
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank % 2, rank, &team);
  SUM(rank, y, team);
  if (y > 2) MPI_Barrier(team);
END
//# bug leader-of-a-team-alone
BEGIN
  MPI_Comm team;
  MPI_Comm_split(W, rank ? 1 : MPI_UNDEFINED, rank, &team);
  if (team != MPI_COMM_NULL) { MPI_Comm_rank(team, &y); if (y == 0) MPI_Barrier(team); }
END
//# clean leaders-of-nodes
BEGIN
  MPI_Comm node, leaders;
  MPI_Comm_split_type(W, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &y);
  MPI_Comm_split(W, y ? MPI_UNDEFINED : 0, rank, &leaders);
  if (y == 0) MPI_Barrier(leaders);
  MPI_Barrier(node);
END
//# clean rows-and-columns
BEGIN
  MPI_Comm grid, row, column;
  int dims[2] = {0, 0}, periods[2] = {0, 0}, coords[2];
  MPI_Dims_create(size, 2, dims);
  MPI_Cart_create(W, 2, dims, periods, 0, &grid);
  MPI_Comm_rank(grid, &rank);
  MPI_Cart_coords(grid, rank, 2, coords);
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  MPI_Cart_sub(grid, (int[]){1, 0}, &column);
  if (coords[0] == 0) MPI_Barrier(row);
  MPI_Comm_rank(row, &y);
  if (y == 0) MPI_Barrier(column);
  MPI_Bcast(&x, 1, MPI_INT, coords[0] % dims[1], row);
END
//# bug row-by-the-wrong-coordinate
BEGIN
  MPI_Comm grid, row;
  int dims[2] = {0, 0}, periods[2] = {0, 0}, coords[2];
  MPI_Dims_create(size, 2, dims);
  MPI_Cart_create(W, 2, dims, periods, 0, &grid);
  MPI_Cart_coords(grid, rank, 2, coords);
  MPI_Cart_sub(grid, (int[]){0, 1}, &row);
  if (coords[1] == 0) MPI_Barrier(row);
END
//# clean members-of-a-group-by-rank
BEGIN
  MPI_Group all, pair; MPI_Comm two;
  MPI_Comm_group(W, &all);
  MPI_Group_incl(all, 2, (int[]){0, 1}, &pair);
  MPI_Comm_create(W, pair, &two);
  if (rank < 2) MPI_Barrier(two);
  if (two != MPI_COMM_NULL) MPI_Comm_free(&two);
END
//# bug members-of-a-group-use-the-world
BEGIN
  MPI_Group all, pair; MPI_Comm two;
  MPI_Comm_group(W, &all);
  MPI_Group_incl(all, 2, (int[]){0, 1}, &pair);
  MPI_Comm_create(W, pair, &two);
  if (two != MPI_COMM_NULL) MPI_Barrier(W);
END
//# clean group-creates-its-own
BEGIN
  MPI_Group all, pair; MPI_Comm two;
  MPI_Comm_group(W, &all);
  MPI_Group_incl(all, 2, (int[]){0, 1}, &pair);
  if (rank < 2) { MPI_Comm_create_group(W, pair, 0, &two); MPI_Barrier(two); MPI_Comm_free(&two); }
END
//# clean broadcast-between-two-groups
BEGIN
  MPI_Comm half, bridge;
  MPI_Comm_split(W, rank % 2, rank, &half);
  if (rank % 2) MPI_Intercomm_create(half, 0, W, 0, 7, &bridge); else MPI_Intercomm_create(half, 0, W, 1, 7, &bridge);
  MPI_Comm_rank(bridge, &y);
  if (rank % 2) MPI_Bcast(&x, 1, MPI_INT, y ? MPI_PROC_NULL : MPI_ROOT, bridge); else MPI_Bcast(&x, 1, MPI_INT, 0, bridge);
  MPI_Comm_free(&bridge);
END
//# clean halving-until-alone
BEGIN
  MPI_Comm comm = W, next;
  while (size > 1) {
    MPI_Comm_split(comm, rank < size / 2, rank, &next);
    comm = next;
    MPI_Comm_rank(comm, &rank); MPI_Comm_size(comm, &size);
    if (size > 2) MPI_Barrier(comm);
  }
END
//# clean communicators-of-every-sort
APART static int next_comm(MPI_Comm *comm, int least) {
  static int index;
  int done = 0, rank, size;
  while (!done) {
    MPI_Comm_rank(W, &rank); MPI_Comm_size(W, &size);
    switch (index) {
    case 0: *comm = W; break;
    case 1: MPI_Comm_split(W, rank < size / 2 ? 1 : MPI_UNDEFINED, -rank, comm); break;
    case 2: *comm = MPI_COMM_SELF; break;
    case 3: MPI_Comm_split(W, rank < 3, rank, comm); if (rank >= 3) MPI_Comm_free(comm); break;
    default: *comm = MPI_COMM_NULL; index = -1;
    }
    if (*comm != MPI_COMM_NULL) { MPI_Comm_size(*comm, &size); done = size >= least; } else done = 1;
    MPI_Allreduce(MPI_IN_PLACE, &done, 1, MPI_INT, MPI_LAND, W);
    index++;
  }
  return index;
}
BEGIN
  for (MPI_Comm comm; next_comm(&comm, 2);) {
    if (comm == MPI_COMM_NULL) continue;
    MPI_Comm_size(comm, &size); MPI_Comm_rank(comm, &rank);
    for (int root = 0; root < size; root++)
      if (root == rank) MPI_Reduce(MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, root, comm);
      else MPI_Reduce(&x, NULL, 1, MPI_INT, MPI_SUM, root, comm);
    if (comm != W && comm != MPI_COMM_SELF) MPI_Comm_free(&comm);
  }
END
//# clean array-of-communicators
BEGIN
  MPI_Comm teams[3];
  for (int i = 0; i < size && i < 3; i++) MPI_Comm_split(W, rank <= i ? 0 : MPI_UNDEFINED, rank, &teams[i]);
  for (int i = 0; i < size && i < 3; i++) if (rank <= i) MPI_Barrier(teams[i]);
END
//# clean communicator-in-a-context
struct context { int colour; MPI_Comm team; };
APART static struct context *make(int rank) {
  struct context *c = malloc(sizeof *c);
  c->colour = rank / 2;
  MPI_Comm_split(W, c->colour, 0, &c->team);
  return c;
}
APART static void sync(struct context *c) { if (c->colour == 1) MPI_Barrier(c->team); }
BEGIN
  sync(make(rank));
END
//# clean non-blocking-in-either-order
BEGIN
  MPI_Comm other; MPI_Request requests[2];
  MPI_Comm_dup(W, &other);
  if (rank) { MPI_Ibarrier(W, requests); MPI_Ibarrier(other, requests + 1); }
  else { MPI_Ibarrier(other, requests); MPI_Ibarrier(W, requests + 1); }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
END
//# clean own-file-on-one-rank
BEGIN
  MPI_File file;
  if (rank == 0) {
    MPI_File_open(MPI_COMM_SELF, "own.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_all(file, &x, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
  }
END
//# clean window-made-in-each-branch
BEGIN
  MPI_Win window;
  if (rank == 0) { puts("host"); MPI_Win_create(&x, 4, 4, MPI_INFO_NULL, W, &window); } else MPI_Win_create(NULL, 0, 4, MPI_INFO_NULL, W, &window);
  if (rank == 1) { MPI_Win_fence(0, window); MPI_Put(&y, 1, MPI_INT, 0, 0, 1, MPI_INT, window); MPI_Win_fence(0, window); }
  else { MPI_Win_fence(0, window); MPI_Win_fence(0, window); }
  MPI_Win_free(&window);
END
//# bug window-freed-by-one-rank
BEGIN
  MPI_Win window;
  MPI_Win_create(&x, 4, 4, MPI_INFO_NULL, W, &window);
  if (rank == 0) MPI_Win_free(&window);
END
//# clean cart-with-leftovers
BEGIN
  int dims[2] = {2, 2}, per[2] = {0}; MPI_Comm cart;
  if (size < 4) MPI_Abort(W, 1);
  MPI_Cart_create(W, 2, dims, per, 0, &cart);
  if (rank < 4) MPI_Barrier(cart);
END
//# bug cart-leftovers-skip-world unobserved
BEGIN
  int dims[2] = {2, 2}, per[2] = {0}; MPI_Comm cart;
  if (size < 4) MPI_Abort(W, 1);
  MPI_Cart_create(W, 2, dims, per, 0, &cart);
  if (cart != MPI_COMM_NULL) MPI_Barrier(W);
END
//# clean freed-early-by-one-rank
BEGIN
  MPI_Comm copy;
  MPI_Comm_dup(W, &copy);
  if (rank == 0) MPI_Comm_free(&copy);
  MPI_Barrier(W);
  if (rank != 0) MPI_Comm_free(&copy);
END
//# clean duplicates-started-in-either-order
BEGIN
  MPI_Comm other, first, second; MPI_Request requests[2];
  MPI_Comm_dup(W, &other);
  if (rank) { MPI_Comm_idup(W, &first, requests); MPI_Comm_idup(other, &second, requests + 1); }
  else { MPI_Comm_idup(other, &second, requests); MPI_Comm_idup(W, &first, requests + 1); }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Barrier(first);
END
//# clean left-out-ranks-go-round-early
APART static int next_team(MPI_Comm *team, int rank, int size) {
  static int count;
  MPI_Group all, even;
  MPI_Comm_group(W, &all);
  MPI_Group_range_incl(all, 1, (int[][3]){{0, size - 1, 2}}, &even);
  *team = MPI_COMM_NULL;
  if (count == 0 && rank % 2 == 0) MPI_Comm_create_group(W, even, 0, team);
  if (count == 1) MPI_Comm_split(W, rank % 2 ? 0 : MPI_UNDEFINED, rank, team);
  if (count == 2) MPI_Comm_dup(W, team);
  return ++count < 4;
}
BEGIN
  MPI_Comm team;
  while (next_team(&team, rank, size)) { if (team == MPI_COMM_NULL) continue; SUM(rank, x, team); y += x; }
  printf("%d\n", y);
END
