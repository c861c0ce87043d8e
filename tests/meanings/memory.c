#include "harness.h"

typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x3 __attribute__((ext_vector_type(3)));
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef u32 u32x8 __attribute__((ext_vector_type(8), aligned(4)));
typedef u32 u32x16 __attribute__((ext_vector_type(16), aligned(4)));

// A value of each size, and one number that depends on all its parts.
#define SIZES(each) \
  each(u8, i8, (u8)a) each(u16, i16, (u16)a) each(u32, i32, a) each(u32x2, v2i32, ((u32x2){a, b})) \
  each(u32x3, v3i32, ((u32x3){a, b, c})) each(u32x4, v4i32, ((u32x4){a, b, c, ~a}))
OVERLOADED u32 digest(u32 value) { return value; }
OVERLOADED u32 digest(u16 value) { return value; }
OVERLOADED u32 digest(u8 value) { return value; }
OVERLOADED u32 digest(u32x2 value) { return value.x * 3 + value.y; }
OVERLOADED u32 digest(u32x3 value) { return digest(value.xy) * 5 + value.z; }
OVERLOADED u32 digest(u32x4 value) { return digest(value.xyz) * 7 + value.w; }
OVERLOADED u32 digest(u32x8 value) { return digest(value.lo) * 11 + digest(value.hi); }
OVERLOADED u32 digest(u32x16 value) { return digest(value.lo) * 13 + digest(value.hi); }
// C would store a fourth dword after three.
#define BYTES(T) (_Generic((T){0}, u32x3: 12, default: sizeof(T)))
#define PUT(T, place, value) GPU(*(place) = value, ({ T stored = value; __builtin_memcpy(place, &stored, BYTES(T)); stored; }))

#define SLOT memory->slots[item]
// An address in vector registers, where LLVM would keep its base in scalar ones.
#define FAR(T, offset) ((GLOBAL T *)(OPAQUE("v", (u64)SLOT) + offset))

#define GLOBAL_ACCESSES(T, suffix, value) \
  VECTOR(digest(*(GLOBAL T *)(SLOT + 16))) VECTOR(digest(*FAR(T, 16))) VECTOR((PUT(T, FAR(T, 16), value), 0))
SIZES(GLOBAL_ACCESSES)
#define SCALAR_LOAD(T) SCALAR(digest(OPAQUE("s", *(GLOBAL const T *)&rows[item].B)))
SCALAR_LOAD(u32) SCALAR_LOAD(u32x2) SCALAR_LOAD(u32x8) SCALAR_LOAD(u32x16)
SCALAR(digest(OPAQUE("s", *(GLOBAL const u32x8 *)&rows[item].B).lo))

// Shared and private memory hold a copy of the slot while a case runs.
#define WORDS(space, at) ((volatile space u32 *)(at))
// LLVM takes even empty assembly to end a run of memory instructions, so this has to be an instruction.
#define MAY_CHANGE(pointer) GPU(({ __asm__ volatile("s_nop 0" :: "v"(pointer) : "memory"); }), (void)0)
#define COPIED(space, at, ...) ({ \
  space u8 *slot = (space u8 *)(at); \
  for (int i = 0; i < SLOT_BYTES / 4; i++) WORDS(space, slot)[i] = WORDS(GLOBAL, SLOT)[i]; \
  MAY_CHANGE(slot); \
  u64 result = bits(__VA_ARGS__); \
  MAY_CHANGE(slot); \
  for (int i = 0; i < SLOT_BYTES / 4; i++) WORDS(GLOBAL, SLOT)[i] = WORDS(space, slot)[i]; \
  result; })
#ifdef __AMDGCN__
__attribute__((loader_uninitialized))
#endif
static SHARED _Alignas(16) u8 shared[ITEMS][SLOT_BYTES];
#define IN_SHARED(...) VECTOR(COPIED(SHARED, shared[item], __VA_ARGS__))
#define IN_PRIVATE(...) VECTOR(({ _Alignas(16) u8 own[SLOT_BYTES]; COPIED(PRIVATE, own, __VA_ARGS__); }))

#define SHARED_ACCESSES(T, suffix, value) \
  IN_SHARED(digest(*(SHARED T *)(slot + 16))) IN_SHARED((PUT(T, (SHARED T *)(slot + 16), value), 0))
SIZES(SHARED_ACCESSES)
IN_SHARED(OPAQUE("v", (u32)slot[17])) IN_SHARED(OPAQUE("v", (u32)((SHARED u16 *)slot)[9]))
#define TWO(T, a, b) \
  IN_SHARED(((SHARED T *)slot)[1] * 3 + ((SHARED T *)slot)[6]) IN_SHARED((((SHARED T *)slot)[1] = a, ((SHARED T *)slot)[6] = b))
TWO(u32, a, b) TWO(u64, A, B)
VECTOR(({ *WORDS(SHARED, shared[item]) = a; GPU(({
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  *WORDS(SHARED, shared[ITEMS - 1 - item]); }), rows[ITEMS - 1 - item].a); }))

#define PRIVATE_ACCESS(T, value, offset) \
  IN_PRIVATE(OPAQUE("v", digest(*(PRIVATE T *)(slot + offset)))) \
  IN_PRIVATE((PUT(T, (PRIVATE T *)(slot + offset), value), 0))
#define PRIVATE_ACCESSES(T, suffix, value) \
  PRIVATE_ACCESS(T, value, 16) PRIVATE_ACCESS(T, value, (c & 48)) PRIVATE_ACCESS(T, value, (rows[0].c & 48))
SIZES(PRIVATE_ACCESSES)

// The buffer ends before the last slots, where a load gives 0 and a store does nothing.
enum { SLOTS_INSIDE = 50 };
#define INSIDE(T, access) ((T)(item < SLOTS_INSIDE ? access : (T)0))
#ifdef __GFX9__
#define RAW_FORMAT 0x20000
#else
#define RAW_FORMAT 0x31016000
#endif
#define BUFFER ((u32x4){(u64)memory, (u64)memory >> 32, SLOTS_INSIDE * SLOT_BYTES, RAW_FORMAT})
#define OFFSET (item * SLOT_BYTES + 16)
#define BUFFER_ACCESSES(T, suffix, value) \
  T load_##T(u32x4, u32, u32, u32) __asm__("llvm.amdgcn.raw.buffer.load." #suffix); \
  void store_##T(T, u32x4, u32, u32, u32) __asm__("llvm.amdgcn.raw.buffer.store." #suffix); \
  VECTOR(digest(GPU(load_##T(BUFFER, OFFSET, 0, 0), INSIDE(T, *(T *)(SLOT + 16))))) \
  VECTOR((GPU(store_##T(value, BUFFER, OFFSET, 0, 0), INSIDE(T, PUT(T, (T *)(SLOT + 16), value))), 0))
SIZES(BUFFER_ACCESSES)
#define SCALAR_BUFFER_LOAD(T, suffix) \
  T scalar_load_##T(u32x4, u32, u32) __asm__("llvm.amdgcn.s.buffer.load." #suffix); \
  SCALAR(digest(GPU(scalar_load_##T(BUFFER, OFFSET, 0), INSIDE(T, *(T *)(SLOT + 16)))))
SCALAR_BUFFER_LOAD(u32, i32) SCALAR_BUFFER_LOAD(u32x2, v2i32) SCALAR_BUFFER_LOAD(u32x4, v4i32)

// Atomics
#define ATOMIC(T, suffix, operation, name, value) \
  T name##_##T(T, u32x4, u32, u32, u32) __asm__("llvm.amdgcn.raw.buffer.atomic." #name "." #suffix); \
  VECTOR(GPU(name##_##T(value, BUFFER, item * SLOT_BYTES, 0, DEVICE_SCOPE), INSIDE(T, FETCH(operation, (T *)SLOT, value)))) \
  VECTOR((GPU(name##_##T(value, BUFFER, item * SLOT_BYTES, 0, DEVICE_SCOPE), INSIDE(T, FETCH(operation, (T *)SLOT, value))), 0)) \
  VECTOR(FETCH(operation, FAR(T, 0), value)) IN_SHARED(FETCH(operation, (SHARED T *)slot, value))
#define SWAP_IF(T, place, value) ({ \
  T seen = EXPECTED(T); \
  __scoped_atomic_compare_exchange_n(place, &seen, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); \
  seen; })
#define EXPECTED(T) (*(GLOBAL T *)SLOT ^ c & 1)
#define ATOMICS(U, S, value) \
  ATOMIC(U, S, fetch_add, add, value) ATOMIC(U, S, fetch_and, and, value) ATOMIC(U, S, fetch_or, or, value) \
  ATOMIC(U, S, fetch_xor, xor, value) ATOMIC(U, S, exchange_n, swap, value) \
  ATOMIC(U, S, fetch_min, umin, value) ATOMIC(U, S, fetch_max, umax, value) \
  ATOMIC(S, S, fetch_min, smin, value) ATOMIC(S, S, fetch_max, smax, value) \
  U swap_if_##U(U, U, u32x4, u32, u32, u32) __asm__("llvm.amdgcn.raw.buffer.atomic.cmpswap." #S); \
  VECTOR(GPU(swap_if_##U(value, EXPECTED(U), BUFFER, item * SLOT_BYTES, 0, DEVICE_SCOPE), INSIDE(U, SWAP_IF(U, (U *)SLOT, value)))) \
  VECTOR(SWAP_IF(U, FAR(U, 0), value)) IN_SHARED(SWAP_IF(U, (SHARED U *)slot, value))
ATOMICS(u32, i32, a) ATOMICS(u64, i64, A)

VECTOR(({ *FAR(u32, 0) = a; __scoped_atomic_thread_fence(__ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE); *FAR(u32, 4); }))
