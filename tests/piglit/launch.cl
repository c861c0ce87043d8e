// Kernels for LaunchOfLlvmTest. They need OpenCL C 2.0.

kernel void reverse(global int *out, local char *small, local int *large, int factor) {
  size_t own = get_local_id(0), first = get_group_id(0) * 3;
  size_t count = min((size_t)3, get_global_size(0) - first);
  small[own] = 11 * (first + own);
  large[own] = factor * (first + own);
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  out[first + own] = small[count - 1 - own] + large[count - 1 - own];
}

global int one = 11, other = 22;
global int *volatile global pointers[] = {&one, &other};

static int fibonacci(int n) {
  private volatile int *all = __builtin_alloca(4 * n + 4);
  for (int i = 0; i <= n; i++) all[i] = i < 2 ? i : all[i - 1] + all[i - 2];
  return all[n];
}

kernel void follow(global int *data) {
  *pointers[data[0]] += 1;
  data[0] = other;
  data[1] = fibonacci(data[1]);
}

kernel void divide32(global float *out, global float2 *in) {
  out[get_global_id(0)] = in[get_global_id(0)].x / in[get_global_id(0)].y;
}

kernel void divide64(global double *out, global double2 *in) {
  out[get_global_id(0)] = in[get_global_id(0)].x / in[get_global_id(0)].y;
}
