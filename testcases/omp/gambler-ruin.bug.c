#include <stdint.h>
#include <stdio.h>

uint64_t stream_state;

static void stream_seed(uint64_t seed)
{
    stream_state = seed * 2654435761u + 12345u; // expect: error omp-shared-variable
}

static int coin_flip(void)
{
    stream_state = stream_state * 6364136223846793005ULL + 1ULL;
    return (int)(stream_state >> 63);
}

static int play(int purse, int goal, int max_rounds)
{
    for (int r = 0; r < max_rounds && purse > 0 && purse < goal; r++)
        purse += coin_flip() ? 1 : -1;
    return purse >= goal;
}

static long count_wins(long games, int purse, int goal)
{
    long wins = 0;
#pragma omp parallel for reduction(+ : wins)
    for (long g = 0; g < games; g++) {
        stream_seed((uint64_t)g);
        wins += play(purse, goal, 1000);
    }
    return wins;
}

int main(void)
{
    printf("%ld\n", count_wins(3000, 5, 15));
    return 0;
}
