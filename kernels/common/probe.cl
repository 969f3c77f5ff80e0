// A trial for a device, using what every model needs: 64-bit integers and 32-bit atomics.

kernel void probe(global uint *sum) {
    const ulong number = (ulong)get_global_id(0) << 20;
    atomic_add(sum, (uint)((number * number) >> 40));
}
