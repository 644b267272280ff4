/* Stands in for libFuzzer: gives a target each file that is named, so that any compiler can replay the seeds. */
#include <stdint.h>
#include <stdio.h>

#include "app/core/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    enum status st = argc > 1 ? ST_OK : status_fail(ST_INVALID, "name the files to replay");
    for (int i = 1; st == ST_OK && i < argc; i++) {
        struct arena arena = arena_make(64 * MIB);
        struct span input;
        st = file_read(&arena, argv[i], 16 * MIB, &input);
        if (st == ST_OK)
            LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.len);
        arena_free(&arena);
    }
    if (st != ST_OK)
        fprintf(stderr, "%s\n", status_cause(st));
    return st != ST_OK;
}
