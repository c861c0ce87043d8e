#include "harness.h"

BOTH(a + b) BOTH(a - b) BOTH(a * b) BOTH(A + B) BOTH(A - B)
VECTOR(a - rows[0].b) VECTOR(rows[0].b - a)
BOTH((u32)((u64)a * b >> 32)) BOTH((u32)((i64)(i32)a * (i32)b >> 32))
VECTOR((a & 0xffffff) * (b & 0xffffff)) VECTOR((a & 0xffffff) * (b & 0xffffff) + c)
#define LOW_24(x) (u32)((i32)(x << 8) >> 8)
VECTOR(LOW_24(a) * LOW_24(b)) VECTOR(LOW_24(a) * LOW_24(b) + c)
VECTOR(({ u32 carry; u32 sum = __builtin_addc(a, b, 0, &carry); sum ^ carry << 9; }))
BOTH(({ u32 carry, last; u32 low = __builtin_addc(a, b, 0, &carry); low ^ __builtin_addc(c, a, carry, &last) ^ last; }))
BOTH(({ u32 borrow, last; u32 low = __builtin_subc(a, b, 0, &borrow); low ^ __builtin_subc(c, a, borrow, &last) ^ last; }))
BOTH(MIN(a, b)) BOTH(MAX(a, b)) BOTH(MIN((i32)a, (i32)b)) BOTH(MAX((i32)a, (i32)b))
SCALAR(__builtin_elementwise_abs((i32)a))

#define LOGIC(a, b) BOTH(a & b) BOTH(a | b) BOTH(a ^ b) BOTH(~a) SCALAR(a & ~b) SCALAR(a | ~b)
LOGIC(a, b) LOGIC(A, B)
BOTH(a << (b & 31)) BOTH(a >> (b & 31)) BOTH((i32)a >> (b & 31))
BOTH(A << (b & 63)) BOTH(A >> (b & 63)) BOTH((i64)A >> (b & 63))
SCALAR((a << 1) + b) SCALAR((a << 2) + b) SCALAR((a << 3) + b) SCALAR((a << 4) + b)
VECTOR(a + b + c) VECTOR(a | b | c) VECTOR(a ^ b ^ c) VECTOR(a & b | c) VECTOR((a ^ b) + c) VECTOR(a & b | ~a & c)
VECTOR((a << (b & 31)) + c) VECTOR(a + b << (c & 31)) VECTOR(a << (b & 31) | c)

BOTH(__builtin_bitreverse32(a)) BOTH(__builtin_popcount(a)) VECTOR(__builtin_popcount(a) + b)
BOTH(a == 0 ? -1 : __builtin_clz(a)) BOTH(a == 0 ? -1 : __builtin_ctz(a))
SCALAR((i32)(i8)OPAQUE("s", a)) SCALAR((i32)(i16)OPAQUE("s", a))
SCALAR(a >> 5 & 0x7ff) SCALAR((i32)(a << 7) >> 19)
VECTOR(GPU(__builtin_amdgcn_ubfe(a, b, c), a >> (b & 31) & (1u << (c & 31)) - 1))
VECTOR(GPU(__builtin_amdgcn_sbfe(a, b & 15, (c & 15) + 1), (u32)((i32)(a << 31 - (b & 15) - (c & 15)) >> 31 - (c & 15))))
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
SCALAR(__builtin_bit_cast(u32, OPAQUE("s", ((u16x2){OPAQUE("s", a), OPAQUE("s", b)}))))
VECTOR(__builtin_bswap32(a)) VECTOR(a << 16 & 0xff000000 | b & 0xff0000 | a >> 24)

INLINE u32 chosen_byte(u64 bytes, u8 selector) {
  if (selector < 8) return (u8)(bytes >> 8 * selector);
  if (selector < 12) return bytes >> 16 * (selector - 8) + 15 & 1 ? 0xff : 0;
  return selector == 12 ? 0 : 0xff;
}
#define BYTE(n) chosen_byte((u64)a << 32 | b, c >> 8 * n & 15) << 8 * n
VECTOR(GPU(__builtin_amdgcn_perm(a, b, c & 0x0f0f0f0f), BYTE(0) | BYTE(1) | BYTE(2) | BYTE(3)))

// Comparisons
#define ORDERS(T, a, b) COMPARE((T)a < (T)b) COMPARE((T)a <= (T)b) COMPARE((T)a > (T)b) COMPARE((T)a >= (T)b)
#define COMPARISONS(U, S, a, b) COMPARE((U)a == (U)b) COMPARE((U)a != (U)b) ORDERS(U, a, b) ORDERS(S, a, b)
COMPARISONS(u16, i16, a, b) COMPARISONS(u32, i32, a, b) COMPARISONS(u64, i64, A, B)
#define CHOICES(test) SCALAR(test ? c : ~a) SCALAR(test ? C : ~A) SCALAR((u32)(test))
CHOICES(a == b) CHOICES(a != b) CHOICES(a < b) CHOICES(a >= b) CHOICES((i32)a < (i32)b) CHOICES((i32)a >= (i32)b)
CHOICES(A == B) CHOICES(A != B)
VECTOR(a < b ? c : a)

// Products of bytes.
#define PRODUCT(S, T, n) (u32)((S)(a >> 8 * n) * (T)(b >> 8 * n))
#define PRODUCTS(S, T) PRODUCT(S, T, 0) + PRODUCT(S, T, 1) + PRODUCT(S, T, 2) + PRODUCT(S, T, 3) + c
#define PARTS(S, T) VECTOR((u32)((S)(OPAQUE("v", a) >> 8) * (T)(OPAQUE("v", b) >> 16)))
PARTS(u8, u8) PARTS(i8, u8) PARTS(i8, i8)
i32 signed_product(i32, i32) __asm__("llvm.amdgcn.mul.i24.i32");
VECTOR(GPU(signed_product(OPAQUE("v", a) >> 24, OPAQUE("v", b) >> 24), (i32)((a >> 24) * (b >> 24))))
#if __has_builtin(__builtin_amdgcn_udot4)
#define UNSIGNED_DOT __builtin_amdgcn_udot4(a, b, c, 0)
#else
#define UNSIGNED_DOT PRODUCTS(u8, u8)
#endif
#if __has_builtin(__builtin_amdgcn_sudot4)
#define SIGNED_DOT __builtin_amdgcn_sudot4(1, a, 1, b, c, 0)
#define MIXED_DOT __builtin_amdgcn_sudot4(1, a, 0, b, c, 0)
#elif __has_builtin(__builtin_amdgcn_sdot4)
#define SIGNED_DOT __builtin_amdgcn_sdot4(a, b, c, 0)
#define MIXED_DOT PRODUCTS(i8, u8)
#else
#define SIGNED_DOT PRODUCTS(i8, i8)
#define MIXED_DOT PRODUCTS(i8, u8)
#endif
VECTOR(GPU(UNSIGNED_DOT, PRODUCTS(u8, u8))) VECTOR(GPU(SIGNED_DOT, PRODUCTS(i8, i8))) VECTOR(GPU(MIXED_DOT, PRODUCTS(i8, u8)))
