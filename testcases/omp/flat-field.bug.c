#include <stdio.h>
#include <stdlib.h>

static double overscan_level(const float *frame, int height, int width, int overscan)
{
    double sum = 0.0;
    for (int y = 0; y < height; y++)
        for (int x = width - overscan; x < width; x++)
            sum += frame[y * width + x];
    return sum / ((double)height * overscan);
}

static void calibrate(const float *frame, const float *flat, float *out,
                      int height, int width, int overscan)
{
    double bias = 0.0;

#pragma omp parallel shared(bias)
    {
#pragma omp master
        bias = overscan_level(frame, height, width, overscan); // expect: error omp-data-race

#pragma omp for schedule(static)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width - overscan; x++)
                out[y * width + x] = (float)((frame[y * width + x] - bias) / flat[x]);
    }
}

int main(void)
{
    int height = 64, width = 80;
    float *frame = malloc(height * width * sizeof *frame);
    float *out = calloc(height * width, sizeof *out);
    float *flat = malloc(width * sizeof *flat);
    for (int i = 0; i < height * width; i++)
        frame[i] = 100.0f + (float)(i % 53);
    for (int x = 0; x < width; x++)
        flat[x] = 1.0f + 0.01f * (float)(x % 5);

    calibrate(frame, flat, out, height, width, 8);

    double total = 0.0;
    for (int i = 0; i < height * width; i++)
        total += out[i] * (i % 3);
    printf("%.3f\n", total);
    free(frame); free(out); free(flat);
    return 0;
}
