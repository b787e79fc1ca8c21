// cuRAND's device API. Every generator here is SplitMix64: the distributions are right, the sequences differ.
#pragma once

#include "cuda_runtime.h"

typedef struct curandStateXORWOW {
  unsigned long long word;
} curandState, curandState_t, curandStateXORWOW_t;
typedef struct curandStatePhilox4_32_10 {
  unsigned long long word;
} curandStatePhilox4_32_10_t;
typedef struct curandStateMRG32k3a {
  unsigned long long word;
} curandStateMRG32k3a_t;
typedef struct curandStateMtgp32 {
  unsigned long long word;
} curandStateMtgp32_t;

template <class State> PARCHECK_DEVICE void skipahead(unsigned long long steps, State* state) {
  state->word += steps * 0x9e3779b97f4a7c15ull;
}
template <class State> PARCHECK_DEVICE unsigned curand(State* state) {
  skipahead(1, state);
  unsigned long long bits = state->word;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
  return (unsigned)((bits ^ bits >> 31) >> 32);
}
template <class State>
PARCHECK_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, State* state) {
  state->word = seed * 0xd1342543de82ef95ull + sequence * 0x2545f4914f6cdd1dull;
  skipahead(offset, state);
}
template <class State> PARCHECK_DEVICE double curand_uniform_double(State* state) {
  return (curand(state) + 1.0) / 4294967296.0;
}
template <class State> PARCHECK_DEVICE float curand_uniform(State* state) {
  return (float)curand_uniform_double(state);
}
template <class State> PARCHECK_DEVICE double curand_normal_double(State* state) {
  const double radius = sqrt(-2 * log(curand_uniform_double(state)));
  return radius * cospi(2 * curand_uniform_double(state));
}
template <class State> PARCHECK_DEVICE float curand_normal(State* state) {
  return (float)curand_normal_double(state);
}
template <class State> PARCHECK_DEVICE float curand_log_normal(State* state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}
template <class State> PARCHECK_DEVICE float2 curand_normal2(State* state) {
  return {curand_normal(state), curand_normal(state)};
}
template <class State> PARCHECK_DEVICE uint4 curand4(State* s) {
  return {curand(s), curand(s), curand(s), curand(s)};
}
template <class State> PARCHECK_DEVICE float4 curand_uniform4(State* s) {
  return {curand_uniform(s), curand_uniform(s), curand_uniform(s), curand_uniform(s)};
}
template <class State> PARCHECK_DEVICE float4 curand_normal4(State* s) {
  return {curand_normal(s), curand_normal(s), curand_normal(s), curand_normal(s)};
}
