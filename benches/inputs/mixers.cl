// 256 kernels of unrolled integer mixing with some floating point: a large module of ordinary code.
#define QUARTER(a, b, c, d)                                 \
    s[a] += s[b]; s[d] = rotate(s[d] ^ s[a], 16u);          \
    s[c] += s[d]; s[b] = (s[b] ^ s[c]) << 12 | s[b] >> 20;

#define MIXER(n)                                                                        \
    kernel void mix##n(global uint *state, global float4 *noise, uint rounds) {         \
        size_t id = get_global_id(0);                                                   \
        uint s[8];                                                                      \
        for (int i = 0; i < 8; i++) s[i] = state[8 * id + i] + 0x##n;                   \
        for (uint round = 0; round < rounds; round++) {                                 \
            QUARTER(0, 2, 4, 6) QUARTER(1, 3, 5, 7) QUARTER(0, 3, 4, 7) QUARTER(1, 2, 5, 6) \
            if (s[0] % 7 == 0) s[1] = popcount(s[2]);                                   \
        }                                                                               \
        float4 unit = convert_float4(vload4(0, s)) * 0x1p-32f;                          \
        noise[id] = sqrt(-2.0f * log(unit)) * cospi(2.0f * unit.wzyx);                  \
        for (int i = 0; i < 8; i++) state[8 * id + i] = s[i];                           \
    }

#define FOUR(make, n) make(n##0) make(n##1) make(n##2) make(n##3)
#define MIXERS_4(n) MIXER(n##0) MIXER(n##1) MIXER(n##2) MIXER(n##3)
#define MIXERS_16(n) MIXERS_4(n##0) MIXERS_4(n##1) MIXERS_4(n##2) MIXERS_4(n##3)
#define MIXERS_64(n) MIXERS_16(n##0) MIXERS_16(n##1) MIXERS_16(n##2) MIXERS_16(n##3)
FOUR(MIXERS_64, 1)
