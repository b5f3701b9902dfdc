// Counts the pixels at each of 16 levels of brightness: first in local memory, then into the global totals.
// histogram.ll is made from this file with:
//   clang-22 -target spir64 -cl-std=CL1.2 -O2 -fno-ident -S -emit-llvm histogram.cl
#define LEVELS 16

kernel void histogram(global const float4 *pixels, uint count, global uint *totals) {
    local uint counts[LEVELS];
    for (uint level = get_local_id(0); level < LEVELS; level += get_local_size(0))
        counts[level] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        float brightness = dot(pixels[i].xyz, (float3)(0.25f, 0.5f, 0.25f));
        atomic_inc(&counts[min(convert_uint_sat(brightness * LEVELS), LEVELS - 1u)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint level = get_local_id(0); level < LEVELS; level += get_local_size(0))
        atomic_add(&totals[level], counts[level]);
}
