#include "harness.h"

#define STORE(n, value) (((volatile GLOBAL u32 *)memory->slots[item])[n] = value)
VECTOR(({ if (a < b) STORE(0, c); else STORE(1, a); b; }))
VECTOR(({ for (u32 i = 0; i <= a % 8; i++) { if (b >> i & 1) continue; STORE(i, c); if (c >> i & 1) break; } a; }))
VECTOR(({ if (a < b || !(x < y)) STORE(0, c); if (a < c && !(p < q)) STORE(1, b); c; }))
SCALAR(({ if (a < b) STORE(0, c); else if (c < a) STORE(1, a); else STORE(2, b); b; }))
VECTOR(({ u32 i = 0; do STORE(i, b); while (++i <= a % 8); c; }))
// Far enough for a long jump, since the test shortens LLVM's branches.
#define FOUR(n, value) STORE(n, value), STORE(n + 1, ~value), STORE(n + 2, value + 1), STORE(n + 3, value ^ 5)
SCALAR(({ if (a < b) FOUR(0, a), FOUR(4, b), FOUR(8, c), FOUR(12, a + b), FOUR(2, a - c), FOUR(9, b * c); c; }))
