// Packed and padded structures, unions, copies and arguments that go by value.
#include "check.h"

typedef struct __attribute__((packed)) { char tag; int number; short small; long large; } Packed;
typedef struct { char tag; int3 three; long16 many; } Padded;
typedef union { struct { char low; int high; } parts; uchar bytes[8]; } Overlaid;
typedef struct { int values[400]; } Large;

__attribute__((noinline)) int spoil(Overlaid copy, int at) { return ++copy.bytes[at]; }
__attribute__((noinline)) Large doubled(Large copy, int at) { copy.values[at] *= 2; return copy; }

TEST {
  BEGIN;
  local Packed packed[64];
  Packed value = {id, id * 0x1010101, -id, id * 0x100000001l};
  packed[lid] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  packed[lid].number += 1;
  CHECK(packed[lid].number == id * 0x1010101 + 1 && packed[lid].small == -id && packed[lid].large == id * 0x100000001l);
  CHECK(((local uchar *)packed)[15 * lid + 2] == id);

  Padded padded[2];
  padded[zero + 1].three = (int3)(1, 2, id);
  padded[zero + 1].many = (long16)id;
  CHECK((char *)&padded[zero + 1].many - (char *)padded == 384);
  CHECK(((int *)padded)[64 + 6 + zero] == id && padded[1].many.sf == id);

  Overlaid overlaid;
  for (int i = 0; i < 8; i++) overlaid.bytes[i] = i + zero;
  CHECK(spoil(overlaid, id % 8) == id % 8 + 1 && overlaid.bytes[id % 8] == id % 8);
  CHECK(overlaid.parts.high == 0x07060504);

  Large large = {{0}};
  large.values[id] = 21;
  Large other = doubled(large, id);
  CHECK(other.values[id] == 42 && large.values[id] == 21 && other.values[399 - id] == 0);
  END;
}
