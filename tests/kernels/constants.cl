// Constants that hold pointers to others, and atomic flags.
#include "check.h"

constant int squares[] = {0, 1, 4, 9};
constant struct { char tag; long value; } record = {1, 77};
constant char *constant names[] = {"zero", "one", "two"};
constant int *constant inner[] = {squares + 3, &squares[1], 0};
constant long *constant member = &record.value;
constant int *constant *constant indirect = inner;

TEST {
  BEGIN;
  CHECK(names[id % 3][1] == (id % 3 == 0 ? 'e' : id % 3 == 1 ? 'n' : 'w'));
  CHECK(inner[id & 1][-1] == (id & 1 ? 0 : 4) && inner[zero + 2] == 0);
  CHECK(inner[id & 1] - squares == (id & 1 ? 1 : 3) && inner[zero + 1] + 2 == inner[zero]);
  CHECK(*(&member)[zero] == 77 && *(&indirect)[zero][id & 1] == (id & 1 ? 1 : 9));

  volatile global atomic_flag *flag = (global atomic_flag *)&data[id];
  CHECK(!atomic_flag_test_and_set(flag) && atomic_flag_test_and_set(flag));
  atomic_flag_clear(flag);
  CHECK(!atomic_flag_test_and_set(flag));
  END;
}
