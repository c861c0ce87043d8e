// libclc 22 looks for the number of dimensions and the global offset in the first 16 bytes of the
// hidden arguments, where Mesa's Clover put them. An AMDHSA object has its workgroup counts there.
#define HIDDEN(type, offset) ((constant type *)((constant char *)__builtin_amdgcn_implicitarg_ptr() + offset))

static inline size_t hsa_global_offset(uint axis) { return axis < 3 ? HIDDEN(ulong, 40)[axis] : 0; }
static inline size_t hsa_global_id(uint axis) {
  return hsa_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

#define get_global_offset hsa_global_offset
#define get_global_id hsa_global_id
#define get_work_dim() ((uint)*HIDDEN(ushort, 64))
