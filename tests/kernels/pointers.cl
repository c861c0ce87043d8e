// Pointers into every memory: as generic ones, as numbers, and kept in memory.
#include "check.h"

constant int primes[] = {2, 3, 5, 7};
constant char word[] = "wave";

__attribute__((noinline)) int bump(int *any) { return ++*any; }

TEST {
  BEGIN;
  local int own[64];
  int mine[4] = {id, 1, 2, 3};
  own[lid] = 10;
  data[id] = 20;
  int *places[3] = {&mine[zero + 1], &own[lid], &data[id]};
  int *chosen = places[id % 3];
  CHECK(bump(chosen) == (id % 3 == 0 ? 2 : id % 3 == 1 ? 11 : 21));
  CHECK(mine[1] + own[lid] + data[id] == 32);
  CHECK((to_private(chosen) != 0) == (id % 3 == 0));
  CHECK((to_local(chosen) != 0) == (id % 3 == 1));
  CHECK((to_global(chosen) != 0) == (id % 3 == 2));
  CHECK(id % 3 != 1 || *(local int *)chosen == 11);
  CHECK(id % 3 != 1 || get_fence(chosen) == CLK_LOCAL_MEM_FENCE);
  if (id % 3 != 0) {
    int before = *chosen;
    CHECK(atomic_fetch_add((atomic_int *)chosen, 5) == before);
    CHECK(*chosen == before + 5);
  }

  local int *none = zero ? own : 0;
  private int *start = zero ? 0 : mine;
  CHECK(none == 0 && (int *)none == 0 && start != 0 && own + zero != 0 && shared != 0);
  CHECK((size_t)(none + 3 + zero) == 12);
  CHECK(*(private int *)((size_t)start + 8) == 2);
  int sum = 0;
  for (private int *p = start + 3; p >= start; p--) sum += *p;
  CHECK(sum == id + mine[1] + 5);
  CHECK(&mine[id % 4] - start == id % 4);

  constant int *prime = id & 1 ? primes + 3 : (constant int *)primes + zero;
  CHECK(*prime == (id & 1 ? 7 : 2) && word[id % 5] == (id % 5 == 4 ? 0 : 0x65766177 >> id % 5 * 8 & 255));

  int wide[2] __attribute__((aligned(256)));
  wide[zero] = id;
  CHECK(((size_t)wide + zero) % 256 == 0 && wide[0] == id);

  own[lid] = 0x01020304;
  ((local uchar *)own)[4 * lid + zero] = 9;
  CHECK(own[lid] == 0x01020309 && ((local uchar *)own)[4 * lid + zero] == 9);
  own[lid] = 10;
  atomic_inc(&own[lid]);
  CHECK(own[lid] == 11);

  shared[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(shared[get_local_size(0) - 1 - lid] == get_local_size(0) - 1 - lid && own[lid] >= 10);
  END;
}
