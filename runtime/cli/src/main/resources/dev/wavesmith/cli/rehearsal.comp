#version 450
// Has a little of what most shaders have, so that compiling it loads the classes that they need.
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint ROUNDS = 4;
layout(push_constant) uniform Parameters { mat2 scale; uint count; };
layout(binding = 0) readonly buffer In { vec4 x[]; };
layout(binding = 1) buffer Out { uint total; float y[]; };
shared float partial[64];

float weight(uint i) {
  const float weights[3] = float[](1, 2, 4);
  switch (i) {
    case 0: return 0;
    case 1: return exp(y[i]);
    default: return weights[i % 3];
  }
}

void main() {
  uint id = gl_GlobalInvocationID.x;
  float sum = 0;
  for (uint i = id; i < count; i += gl_NumWorkGroups.x) sum += dot(x[i].xy, scale * x[i].zw) / weight(i);
  for (uint i = 0; i < ROUNDS; i++) sum += y[id / count + i];
  partial[gl_LocalInvocationIndex] = subgroupAdd(sum);
  barrier();
  if (id < count) y[atomicAdd(total, 1)] = max(partial[id & 63], 0);
}
