// A grid of 100 in workgroups of 48, whose last has 4; copies by a workgroup; and jumps into a loop.
#include "check.h"

TEST {
  BEGIN;
  int group = get_group_id(0), size = get_local_size(0);
  CHECK(id == 48 * group + lid && size == (group == 2 ? 4 : 48) && get_enqueued_local_size(0) == 48);
  CHECK(get_num_groups(0) == 3 && get_global_size(0) == 100 && get_work_dim() == 1);
  CHECK(get_global_linear_id() == id && get_local_linear_id() == lid);
  CHECK(get_global_size(zero + 1) == 1 && get_local_size(zero + 3) == 1 && get_global_id(zero + 3) == 0);

  data[id] = 3 * id;
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t event = async_work_group_strided_copy(shared, data + 48 * group, size / 2, 2, 0);
  wait_group_events(1, &event);
  CHECK(shared[lid / 2] == 3 * (id & ~1));
  event = async_work_group_copy(data + 100 + 24 * group, shared, size / 2, 0);
  wait_group_events(1, &event);
  CHECK(data[100 + id / 2] == 3 * (id & ~1));

  int left = id % 7, steps = 0;
  if (id & 1) goto odd;
even:
  steps += 1;
  if (left-- == 0) goto done;
odd:
  steps += 100;
  if (left-- != 0) goto even;
done:
  CHECK(steps == (id % 7 + 2 - (id & 1)) / 2 + (id % 7 + 1 + (id & 1)) / 2 * 100);
  END;
}
