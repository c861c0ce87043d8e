// Built with no regard for NaNs, so that LLVM does not quiet the operands of a minimum first.

#include "harness.h"

#define LANE (item % WAVE)
// The row of another lane of the same wave.
#define OF(lane) rows[item - LANE + (lane) % WAVE]

VECTOR(GPU(__builtin_amdgcn_readfirstlane(a), OF(0).a))
VECTOR(LANE < 5 ? 0 : GPU(__builtin_amdgcn_readfirstlane(a), OF(5).a))
VECTOR(GPU(__builtin_amdgcn_readlane(a, rows[0].b % WAVE), OF(rows[0].b).a))
u32 write_lane(u32 value, u32 lane, u32 old) __asm__("llvm.amdgcn.writelane.i32");
VECTOR(GPU(write_lane(rows[1].b, 19, a), LANE == 19 ? rows[1].b : a))
VECTOR(GPU(__builtin_amdgcn_mbcnt_lo(a, b), __builtin_popcountl(a & (1ul << LANE) - 1) + b))
VECTOR(GPU(__builtin_amdgcn_mbcnt_hi(a, b), __builtin_popcountl((u64)a << 32 & (1ul << LANE) - 1) + b))

// Through the shared-memory unit. All processors can reach the lanes of their own half of the wave.
VECTOR(GPU(__builtin_amdgcn_ds_bpermute(4 * (LANE & 32 | b & 31), a), OF(LANE & 32 | b & 31).a))
VECTOR(GPU(__builtin_amdgcn_ds_swizzle(a, 5 << 10 | 8 << 5 | 23), OF(LANE & 32 | (LANE & 23 | 8) ^ 5).a))
VECTOR(GPU(__builtin_amdgcn_ds_swizzle(a, 0x8000 | 0x1b), OF(LANE ^ 3).a))

// Data-parallel operands, alone and in an operation.
#define MOVED(value, control, lane) \
  GPU(__builtin_bit_cast(__typeof__(value), __builtin_amdgcn_update_dpp(0, (i32)bits(value), control, 15, 15, 1)), OF(lane).value)
#define EXCHANGES(control, lane) \
  VECTOR(MOVED(a, control, lane)) VECTOR(MOVED(a, control, lane) + b) VECTOR(MOVED(x, control, lane) + y) \
  VECTOR(MIN(MOVED(x, control, lane), y)) VECTOR(MAX(MOVED(x, control, lane), y))
#define QUAD_ROTATION 0x39
EXCHANGES(QUAD_ROTATION, LANE & ~3 | LANE + 1 & 3)
#define ROW_ROTATION 0x120
EXCHANGES(ROW_ROTATION + 8, LANE ^ 8)

SCALAR(MIN(x, y)) SCALAR(MAX(x, y))

// With all lanes on.
u32 set_inactive(u32 active, u32 inactive) __asm__("llvm.amdgcn.set.inactive.i32");
u32 whole_wave(u32 value) __asm__("llvm.amdgcn.strict.wwm.i32");
VECTOR(LANE % 2 ? 0 : GPU(whole_wave(__builtin_amdgcn_update_dpp(0, set_inactive(a, 7), QUAD_ROTATION, 15, 15, 1) + a), 7 + a))

// What only newer processors have comes last, so that each case has the same number everywhere.
#if !defined(__AMDGCN__) || __has_builtin(__builtin_amdgcn_permlanex16)
#define ROW_XOR 0x160
EXCHANGES(ROW_XOR + 5, LANE ^ 5)
VECTOR(GPU(__builtin_amdgcn_permlanex16(0, a, rows[0].b, rows[0].c, 1, 0),
           OF(LANE & 48 ^ 16 | ((u64)rows[0].c << 32 | rows[0].b) >> 4 * (LANE & 15) & 15).a))
#endif

#if WAVE == 64 && (!defined(__AMDGCN__) || __has_builtin(__builtin_amdgcn_permlane64))
VECTOR(GPU(__builtin_amdgcn_permlane64(a), OF(LANE ^ 32).a))
#endif
