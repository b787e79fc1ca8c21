#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 4 };

static void undo_left_delta(uint8_t *image, size_t rows, size_t row_bytes)
{
    for (size_t r = 0; r < rows; r++) {
        uint8_t *line = image + r * row_bytes;
#pragma omp simd safelen(16)
        for (size_t b = CHANNELS; b < row_bytes; b++)
            line[b] = (uint8_t)(line[b] + line[b - CHANNELS]); // expect: error omp-loop-carried-dependence
    }
}

int main(int argc, char **argv)
{
    size_t rows = 12;
    size_t pixels = argc > 1 ? strtoul(argv[1], NULL, 10) : 300;
    size_t row_bytes = pixels * CHANNELS;
    uint8_t *image = malloc(rows * row_bytes);
    for (size_t i = 0; i < rows * row_bytes; i++)
        image[i] = (uint8_t)(i % 7);

    undo_left_delta(image, rows, row_bytes);

    unsigned long check = 0;
    for (size_t i = 0; i < rows * row_bytes; i++)
        check += image[i] * (i % 11);
    printf("%lu\n", check);
    free(image);
    return 0;
}
