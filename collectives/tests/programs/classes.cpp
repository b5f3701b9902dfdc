#include "prelude.h"
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

//# bug exception-skips-a-barrier
APART static void work(int rank) { if (rank == 1) throw std::runtime_error("no"); MPI_Barrier(W); }
BEGIN
  try { work(rank); } catch (const std::exception &e) { puts(e.what()); }
END
//# clean exception-caught-before-the-barrier
APART static void work(int rank) { std::vector<int> v(3); if (rank == 1) throw std::runtime_error("no"); }
BEGIN
  try { work(rank); } catch (const std::exception &e) { puts(e.what()); }
  MPI_Barrier(W);
END
//# clean exception-ends-the-job
APART static void work(int rank) { if (rank == 1001) throw std::runtime_error("no"); MPI_Barrier(W); }
BEGIN
  try { work(rank); } catch (...) { MPI_Abort(W, 1); }
  work(rank);
END
//# bug destructor-on-one-rank
struct Sync { ~Sync() { MPI_Barrier(W); } };
BEGIN
  if (rank == 0) { Sync sync; puts("alone"); }
END
//# bug virtual-call-by-rank
struct Role { virtual void act() = 0; virtual ~Role() = default; };
struct Lead : Role { void act() override { MPI_Barrier(W); } };
struct Follow : Role { void act() override { puts("follow"); } };
BEGIN
  std::unique_ptr<Role> role;
  if (rank) role = std::make_unique<Follow>(); else role = std::make_unique<Lead>();
  role->act();
END
//# clean virtual-calls-alike
struct Role { virtual void act() = 0; virtual ~Role() = default; };
struct Lead : Role { void act() override { MPI_Barrier(W); } };
struct Follow : Role { void act() override { puts("follow"); MPI_Barrier(W); } };
BEGIN
  std::unique_ptr<Role> role;
  if (rank) role = std::make_unique<Follow>(); else role = std::make_unique<Lead>();
  role->act();
END
//# bug length-of-a-vector
BEGIN
  std::vector<int> items(rank + 1);
  for (int item : items) SUM(item, y, W);
END
//# bug vector-filled-by-rank
BEGIN
  std::vector<int> items;
  for (int i = rank; i < 9; i += size) items.push_back(i);
  for (size_t i = 0; i < items.size(); i++) MPI_Barrier(W);
END
//# clean vector-of-local-values
BEGIN
  std::vector<int> items;
  for (int i = 0; i < size; i++) items.push_back(i + rank);
  for (int item : items) SUM(item, y, W);
END
//# bug lambda-captures-the-rank
template <class F> APART void repeat(int n, F f) { for (int i = 0; i < n; i++) f(i); }
BEGIN
  repeat(size, [&](int i) { if (i < rank) MPI_Barrier(W); });
END
//# clean resized-vector
BEGIN
  std::vector<int> v;
  if (!rank) for (int i = 0; i < argc; i++) v.push_back(i);
  x = v.size(); BCAST(x); v.resize(x);
  for (size_t i = 0; i < v.size(); i++) MPI_Barrier(W);
END
//# bug count-from-cin unobserved
BEGIN
  std::cin >> x; while (x-- > 0) MPI_Barrier(W);
END
