#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_LEN 128

static long sum_fields(char *line)
{
    long total = 0;
    for (char *tok = strtok(line, ";"); tok; tok = strtok(NULL, ";")) // expect: warning omp-shared-variable
        total += strtol(tok, NULL, 10);
    return total;
}

static void parse_records(char (*lines)[LINE_LEN], long *totals, size_t nlines)
{
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < nlines; i++) {
        if (lines[i][0] == '#')
            continue;
        totals[i] = sum_fields(lines[i]);
    }
}

int main(void)
{
    size_t nlines = 200000;
    char (*lines)[LINE_LEN] = calloc(nlines, sizeof *lines);
    long *totals = calloc(nlines, sizeof *totals);
    for (size_t i = 0; i < nlines; i++)
        snprintf(lines[i], LINE_LEN, "%zu;%zu;%zu;%zu;7;11;13;17", i, i % 360, i % 29, i % 1013);

    parse_records(lines, totals, nlines);

    long check = 0;
    for (size_t i = 0; i < nlines; i++)
        check += totals[i] * (long)(i % 7);
    printf("%ld\n", check);
    free(lines);
    free(totals);
    return 0;
}
