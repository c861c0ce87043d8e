// Descriptors and their texels follow the rows. Each channel of a texel holds a number that tells where it is.

#include "harness.h"

typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef u32 u32x8 __attribute__((ext_vector_type(8)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x3 __attribute__((ext_vector_type(3)));
typedef f32 f32x4 __attribute__((ext_vector_type(4)));

enum { LINE, PLANE, VOLUME, CUBES, LINES, PLANES, SAMPLES, LAYERED_SAMPLES, OF_u32, OF_u64, BUFFER, BUFFER_OF_u32, BUFFER_OF_u64, SAMPLER };
enum { BUFFER_TEXELS = 60 };

// Adds the address of the first descriptor to that in one of them.
INLINE u32x8 descriptor(GLOBAL const Row *rows, int slot, int shift) {
  u32x8 words = ((GLOBAL const u32x8 *)(rows + ITEMS))[slot];
  u64 base = ((u64)words.s1 << 32 | words.s0) + ((u64)(rows + ITEMS) >> shift);
  words.s0 = base, words.s1 = base >> 32;
  return words;
}
#define IMAGE(slot) descriptor(rows, slot, 8)
#define TEXELS(slot) descriptor(rows, slot, 0).lo
#define STATE descriptor(rows, SAMPLER, 63).lo

// `detail` is the level or the sample.
INLINE f32x4 texel(u32 x, u32 y, u32 z, u32 detail) { return 1 + x + 16 * y + 128 * z + 2048 * detail + (f32x4){0, 8192, 16384, 24576}; }
INLINE f32 digest(f32x4 value) { return value.x + 2 * value.y + 4 * value.z + 8 * value.w; }
INLINE f32 odd_channels(f32x4 value) { return value.y + 2 * value.w; }

#define LIST(...) __VA_ARGS__
#define I (item % 4)
#define J (item / 4 % 2)
#define K (item / 8 % 2)
#define DETAIL (c & 1)

// Loads
#define LOAD(name, dim, slot, types, place, expected) \
  f32x4 load_##name(u32, LIST types, u32x8, u32, u32) __asm__("llvm.amdgcn.image.load." dim ".v4f32.i32.v8i32"); \
  VECTOR(digest(GPU(load_##name(15, LIST place, IMAGE(slot), 0, 0), texel expected)))
#define LOADS(dim, slot, types, place, y, z) \
  LOAD(dim, #dim, slot, types, place, (I, y, z, 0)) LOAD(mip_##dim, "mip." #dim, slot, (LIST types, u32), (LIST place, DETAIL), (I, y, z, DETAIL))
LOADS(1d, LINE, (u32), (I), 0, 0) LOADS(2d, PLANE, (u32, u32), (I, J), J, 0) LOADS(3d, VOLUME, (u32, u32, u32), (I, J, K), J, K)
LOADS(1darray, LINES, (u32, u32), (I, K), 0, K) LOADS(2darray, PLANES, (u32, u32, u32), (I, J, K), J, K)
LOAD(samples, "2dmsaa", SAMPLES, (u32, u32, u32), (I, J, DETAIL), (I, J, 0, DETAIL))
LOAD(layered_samples, "2darraymsaa", LAYERED_SAMPLES, (u32, u32, u32, u32), (I, J, K, DETAIL), (I, J, K, DETAIL))
VECTOR(odd_channels(GPU(load_2d(15, I, J, IMAGE(PLANE), 0, 0), texel(I, J, 0, 0))))
VECTOR(digest(GPU(load_2d(15, item, 1, IMAGE(PLANE), 0, 0), item < 16 ? texel(item, 1, 0, 0) : (f32x4)0)))

// Stores and atomics, each work-item on a texel of its own
#define OWN item % 16, item / 16 % 2, item / 32
#define OWN_TEXEL texel(item % 16, item / 16 % 2, item / 32, 0)
#define READ(slot) load_2darray(15, OWN, IMAGE(slot), 0, 0)
void store_texel(f32x4, u32, u32, u32, u32, u32x8, u32, u32) __asm__("llvm.amdgcn.image.store.2darray.v4f32.i32.v8i32");
VECTOR(digest(GPU((store_texel((f32x4){x, y, z, 1}, 15, OWN, IMAGE(PLANES), 0, 0), READ(PLANES)), ((f32x4){x, y, z, 1}))))

#define INSIDE(value) (item < BUFFER_TEXELS ? value : 0)
#define FORMATTED(T, suffix, channels, stored) \
  T read_##T(u32x4, u32, u32, u32, u32) __asm__("llvm.amdgcn.struct.buffer.load.format." #suffix); \
  void write_##T(T, u32x4, u32, u32, u32, u32) __asm__("llvm.amdgcn.struct.buffer.store.format." #suffix); \
  VECTOR(({ f32x4 all = 0; all.channels = GPU(read_##T(TEXELS(BUFFER), item, 0, 0, 0), INSIDE(texel(item, 0, 0, 0).channels)); digest(all); })) \
  VECTOR(({ f32x4 all = 0; \
    all.channels = GPU((write_##T(stored, TEXELS(BUFFER), item, 0, 0, 0), read_##T(TEXELS(BUFFER), item, 0, 0, 0)), INSIDE(stored)); \
    digest(all); }))
FORMATTED(f32, f32, x, x) FORMATTED(f32x2, v2f32, xy, ((f32x2){x, y})) FORMATTED(f32x3, v3f32, xyz, ((f32x3){x, y, z}))
FORMATTED(f32x4, v4f32, xyzw, ((f32x4){x, y, z, 1}))

#define BITS_i32(texel) __builtin_bit_cast(u32, (f32)(texel).x)
#define BITS_i64(texel) __builtin_bit_cast(u64, (f32x2)(texel).xy)
// A result that depends on the value before an atomic, and on that after it.
#define BOTH_VALUES(before, after) ({ u64 first = bits(before); first * 3 + bits(after); })
#define ON_HOST(T, S, texel, change) ({ T held = BITS_##S(texel); BOTH_VALUES(change, held); })
#define CHANGE(T, U, S, name, types, image_operands, buffer_operands, change) \
  T image_##name##_##T(LIST types, u32, u32, u32, u32x8, u32, u32) __asm__("llvm.amdgcn.image.atomic." #name ".2darray." #S ".i32.v8i32"); \
  T buffer_##name##_##T(LIST types, u32x4, u32, u32, u32, u32) __asm__("llvm.amdgcn.struct.buffer.atomic." #name "." #S); \
  VECTOR(GPU(BOTH_VALUES(image_##name##_##T(LIST image_operands, OWN, IMAGE(OF_##U), 0, 0), BITS_##S(READ(OF_##U))), \
    ON_HOST(T, S, OWN_TEXEL, change))) \
  VECTOR(GPU(BOTH_VALUES(buffer_##name##_##T(LIST buffer_operands, TEXELS(BUFFER_OF_##U), item, 0, 0, DEVICE_SCOPE), \
    BITS_##S(read_f32x4(TEXELS(BUFFER_OF_##U), item, 0, 0, 0))), INSIDE(ON_HOST(T, S, texel(item, 0, 0, 0), change))))
#define ATOMIC(T, U, S, operation, name, value) CHANGE(T, U, S, name, (T), (value), (value), FETCH(operation, &held, value))
#define ATOMICS(U, S, value) \
  ATOMIC(U, U, S, fetch_add, add, value) ATOMIC(U, U, S, fetch_and, and, value) ATOMIC(U, U, S, fetch_or, or, value) \
  ATOMIC(U, U, S, fetch_xor, xor, value) ATOMIC(U, U, S, exchange_n, swap, value) \
  ATOMIC(U, U, S, fetch_min, umin, value) ATOMIC(U, U, S, fetch_max, umax, value) \
  ATOMIC(S, U, S, fetch_min, smin, value) ATOMIC(S, U, S, fetch_max, smax, value) \
  CHANGE(U, U, S, cmpswap, (U, U), (value, BITS_##S(OWN_TEXEL) ^ DETAIL), (value, BITS_##S(texel(item, 0, 0, 0)) ^ DETAIL), \
    FETCH(exchange_n, &held, DETAIL ? held : value))
ATOMICS(u32, i32, a) ATOMICS(u64, i64, A)

// Sampling, from the middle of a texel. A comparison holds where the reference equals the texel.
#define MIDDLE(index, size, level) ((index + 0.5f) / (size >> level))
#define S_AT(level) MIDDLE(I, 16, level)
#define T_AT(level) MIDDLE(J, 8, level)
#define ON_FACE(level) 1 + MIDDLE(I, 8, level), 1 + MIDDLE(J, 8, level), item % 6 + 8 * K
#define DX (item / 16 % 2)
#define DY (item / 32)
#define OFFSETS (DX | DY << 8 | (-K & 63) << 16)
// One of `count` gradients asks for the level.
#define STEP(index, count, size) (item % count == index ? (1.0f + DETAIL) / size : 0)

#define CALL(name, text, suffix, mask, slot, types, operands) ({ \
  f32x4 name(u32, LIST types, u32x8, u32x4, _Bool, u32, u32) __asm__("llvm.amdgcn.image." text ".v4f32" suffix ".v8i32.v4i32"); \
  name(mask, LIST operands, IMAGE(slot), STATE, 0, 0, 0); })
#define PLAIN_AND_COMPARED(id, kind, suffix, slot, first_type, first, types, operands, found) \
  VECTOR(digest(GPU(CALL(sample_##id, "sample." kind, suffix, 15, slot, (LIST first_type LIST types), (LIST first LIST operands)), found))) \
  VECTOR(GPU(CALL(compare_##id, "sample.c." kind, suffix, 1, slot, (LIST first_type f32, LIST types), \
    (LIST first found.x + (a & 1), LIST operands)).x, (f32)(~a & 1)))
#define WAYS(id, o, dim, slot, first_type, first, types, place, gradient_types, gradients, x, y, z) \
  PLAIN_AND_COMPARED(l_##id, "l." o #dim, ".f32", slot, first_type, first, (LIST types, f32), (place(DETAIL), DETAIL), texel(x, y, z, DETAIL)) \
  PLAIN_AND_COMPARED(lz_##id, "lz." o #dim, ".f32", slot, first_type, first, types, (place(0)), texel(x, y, z, 0)) \
  PLAIN_AND_COMPARED(d_##id, "d." o #dim, ".f32.f32", slot, first_type, first, (LIST gradient_types, LIST types), \
    (LIST gradients, place(DETAIL)), texel(x, y, z, DETAIL))
#define SAMPLES_OF(dim, slot, types, place, gradient_types, gradients, y, z, moved_y, moved_z) \
  WAYS(dim, "", dim, slot, (), (), types, place, gradient_types, gradients, I, y, z) \
  WAYS(o_##dim, "o.", dim, slot, (u32,), (OFFSETS,), types, place, gradient_types, gradients, I + DX, moved_y, moved_z)

#define IN_LINES(level) S_AT(level), K
#define IN_PLANE(level) S_AT(level), T_AT(level)
#define IN_PLANES(level) IN_PLANE(level), K
#define IN_VOLUME(level) IN_PLANE(level), MIDDLE(K, 4, level)
#define ALONG_LINE (STEP(0, 2, 16), STEP(1, 2, 16))
#define IN_SQUARE(width) (STEP(0, 4, width), STEP(1, 4, 8), STEP(2, 4, width), STEP(3, 4, 8))
SAMPLES_OF(1d, LINE, (f32), S_AT, (f32, f32), ALONG_LINE, 0, 0, 0, 0)
SAMPLES_OF(1darray, LINES, (f32, f32), IN_LINES, (f32, f32), ALONG_LINE, 0, K, 0, K)
SAMPLES_OF(2d, PLANE, (f32, f32), IN_PLANE, (f32, f32, f32, f32), IN_SQUARE(16), J, 0, J + DY, 0)
SAMPLES_OF(2darray, PLANES, (f32, f32, f32), IN_PLANES, (f32, f32, f32, f32), IN_SQUARE(16), J, K, J + DY, K)
SAMPLES_OF(3d, VOLUME, (f32, f32, f32), IN_VOLUME, (f32, f32, f32, f32, f32, f32),
  (STEP(0, 6, 16), STEP(1, 6, 8), STEP(2, 6, 4), STEP(3, 6, 16), STEP(4, 6, 8), STEP(5, 6, 4)), J, K, J + DY, 0)
WAYS(cube, "", cube, CUBES, (), (), (f32, f32, f32), ON_FACE, (f32, f32, f32, f32), IN_SQUARE(8), I, J, item % 6 + 6 * K)

// Gathers, from the corner between four texels
#define CORNER (I + 1.0f) / 16, (J + 1.0f) / 8, K
#define GATHERS(id, kind, first_type, first, i, j) \
  VECTOR(digest(GPU(CALL(gather_##id, "gather4." kind, ".f32", 4, PLANES, (LIST first_type f32, f32, f32), (LIST first CORNER)), \
    ((f32x4){texel(i, j + 1, K, 0).z, texel(i + 1, j + 1, K, 0).z, texel(i + 1, j, K, 0).z, texel(i, j, K, 0).z})))) \
  VECTOR(digest(GPU(CALL(gather_compare_##id, "gather4.c." kind, ".f32", 1, PLANES, (LIST first_type f32, f32, f32, f32), \
    (LIST first texel(i + DETAIL, j, K, 0).x, CORNER)), ((f32x4){0, 0, DETAIL, !DETAIL}))))
GATHERS(plain, "lz.2darray", (), (), I, J) GATHERS(moved, "lz.o.2darray", (u32,), (OFFSETS,), I + DX, J + DY)

// Directions
#define BY_AXIS(on_x, on_y, on_z) (f32)(z * z >= x * x && z * z >= y * y ? on_z : y * y >= x * x ? on_y : on_x)
VECTOR(GPU(__builtin_amdgcn_cubeid(x, y, z), BY_AXIS(x < 0, 2 + (y < 0), 4 + (z < 0))))
VECTOR(GPU(__builtin_amdgcn_cubesc(x, y, z), BY_AXIS((x < 0 ? z : -z), x, (z < 0 ? -x : x))))
VECTOR(GPU(__builtin_amdgcn_cubetc(x, y, z), BY_AXIS(-y, (y < 0 ? -z : z), -y)))
VECTOR(GPU(__builtin_amdgcn_cubema(x, y, z), 2 * BY_AXIS(x, y, z)))
