#include "harness.h"

#define ARITHMETIC(x, y, z) \
  BOTH(x + y) BOTH(x - y) BOTH(x * y) BOTH(MIN(x, y)) BOTH(MAX(x, y)) BOTH(FMA(x, y, z)) VECTOR(FMA(x, y, -z)) \
  BOTH(__builtin_elementwise_floor(x)) BOTH(__builtin_elementwise_ceil(x)) \
  BOTH(__builtin_elementwise_trunc(x)) BOTH(__builtin_elementwise_roundeven(x))
ARITHMETIC(p, q, r) ARITHMETIC(x, y, z) ARITHMETIC(X, Y, Z)

// One operand in eight is a NaN.
#define OR_NAN(x) (a % 8 == 0 ? (__typeof__(x))__builtin_nanf("") : x)
#define COMPARISONS(x, y) \
  COMPARE(x < y) COMPARE(x > y) COMPARE(x >= y) COMPARE(x == y) COMPARE(x != y) COMPARE(!(x < y)) COMPARE(!(x >= y)) \
  SCALAR(x < y ? b : c) SCALAR(x >= y ? b : c) SCALAR(x == y ? b : c) SCALAR(x != y ? b : c) \
  VECTOR(MIN(x, y)) VECTOR(MAX(x, y))
COMPARISONS(OR_NAN(p), q) COMPARISONS(OR_NAN(x), y) COMPARISONS(OR_NAN(X), Y)

VECTOR(MIN(MIN(x, y), z)) VECTOR(MAX(MAX(x, y), z)) VECTOR(MIN(MAX(x, y), z)) VECTOR(MAX(MIN(x, y), z))
VECTOR(GPU(__builtin_amdgcn_fmed3f(x, y, z), MAX(MIN(x, y), MIN(MAX(x, y), z))))
VECTOR((f16)GPU(__builtin_amdgcn_fmed3h(p, q, r), MAX(MIN(p, q), MIN(MAX(p, q), r))))
#define CLAMPED(x) VECTOR(MIN(MAX(x, 0.0f), 1.0f))
CLAMPED(x + y) CLAMPED(x * y) CLAMPED(FMA(x, y, z))
VECTOR(__builtin_ldexpf(x, (i8)a)) VECTOR(__builtin_ldexp(X, (i8)a))
VECTOR((f16)GPU(__builtin_amdgcn_fracth(p), p - __builtin_elementwise_floor(p)))
VECTOR(GPU(__builtin_amdgcn_fractf(x), x - __builtin_floorf(x)))
VECTOR(GPU(__builtin_amdgcn_fract(X), X - __builtin_floor(X)))

// Approximations
#define SIZE(x) __builtin_elementwise_abs(x)
#define ROOTS(error, suffix, x) \
  NEAR(error, GPU(__builtin_amdgcn_rcp##suffix(x), 1.0 / x)) \
  NEAR(error, GPU(__builtin_amdgcn_sqrt##suffix(SIZE(x)), __builtin_sqrt(SIZE(x)))) \
  NEAR(error, GPU(__builtin_amdgcn_rsq##suffix(SIZE(x)), 1 / __builtin_sqrt(SIZE(x))))
ROOTS(1e-3, h, p) ROOTS(2e-7, f, x) ROOTS(2e-7, , X)
#define TURN 6.283185307179586
#define WAVES(error, suffix, x) \
  NEAR(error, GPU(__builtin_amdgcn_sin##suffix(x), __builtin_sin(TURN * x))) \
  NEAR(error, GPU(__builtin_amdgcn_cos##suffix(x), __builtin_cos(TURN * x)))
WAVES(1e-3, h, p) WAVES(1e-6, f, x)
NEAR(1e-3, __builtin_elementwise_exp2(p)) NEAR(2e-7, GPU(__builtin_amdgcn_exp2f(x), __builtin_exp2(x)))
NEAR(1e-3, __builtin_elementwise_log2(SIZE(p))) NEAR(2e-7, GPU(__builtin_amdgcn_logf(SIZE(x)), __builtin_log2(SIZE(x))))

// Conversions
SCALAR((f32)__builtin_bit_cast(f16, (u16)OPAQUE("s", a & 0xfbff)))
VECTOR((f32)p) BOTH((f16)x) VECTOR((f64)x) VECTOR((f32)X)
BOTH((f32)a) BOTH((f32)(i32)a) VECTOR((f64)a) VECTOR((f64)(i32)a)
BOTH((i32)(x * 1e6f)) BOTH((u32)(SIZE(x) * 4e8f)) VECTOR((i32)(X * 1e6)) VECTOR((u32)(SIZE(X) * 4e8))
#define WORD OPAQUE("v", a)
VECTOR((f32)(u8)WORD) VECTOR((f32)(u8)(WORD >> 8)) VECTOR((f32)(u8)(WORD >> 16)) VECTOR((f32)(WORD >> 24))
VECTOR((f32)(i8)(WORD >> 8)) VECTOR((f32)((i32)WORD >> 16))

// Halves as operands of single precision.
VECTOR(FMA((f32)p, y, z)) VECTOR(FMA((f32)p, (f32)q, z)) VECTOR(FMA(x, y, (f32)r)) VECTOR(FMA((f32)p, y, (f32)r))
VECTOR(FMA((f32)p, (f32)q, (f32)r))

// Pairs of halves
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
#define PAIR(low, high) OPAQUE("v", ((f16x2){low, high}))
#define PAIRS(result) VECTOR(({ f16x2 u = PAIR(p, q), v = PAIR(q, r), w = PAIR(r, p); __builtin_bit_cast(u32, result); }))
PAIRS(u + v) PAIRS(u - v) PAIRS(u * v) PAIRS(FMA(u, v, w)) PAIRS(MIN(u, v)) PAIRS(MAX(u, v))
VECTOR((f32)PAIR(p, q).y)

// Halves as results of single precision.
#define NARROWED(a, b, c) VECTOR((f16)FMA(a, b, c)) PAIRS(((f16x2){u.x, (f16)FMA(a, b, c)}))
NARROWED((f32)p, y, z) NARROWED((f32)p, y, (f32)r)
// Where no source is a half, LLVM 22 leaves out the wait that the hazard partial_result asks for.
#if !defined(__gfx942__) && !defined(__gfx950__)
NARROWED(x, y, z)
#endif
