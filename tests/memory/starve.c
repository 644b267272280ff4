/* Linked with --wrap, so that a test can fail any one allocation of ours. Under ASan that includes each from an arena.
 *
 * The file that STARVE_FILE names holds a count, which all processes share. The allocation that brings it to 0 fails.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__real_realloc");
void *starved_malloc(size_t size) __asm__("__wrap_malloc");
void *starved_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *starved_realloc(void *memory, size_t size) __asm__("__wrap_realloc");

static _Atomic int64_t *countdown;

__attribute__((constructor)) static void map_countdown(void)
{
    const char *path = getenv("STARVE_FILE");
    const int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    countdown = mmap(NULL, sizeof *countdown, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (countdown == MAP_FAILED)
        abort();
    close(fd);
}

static bool must_fail(void)
{
    if (atomic_fetch_sub(countdown, 1) != 1)
        return false;
    errno = ENOMEM;
    return true;
}

void *starved_malloc(size_t size)
{
    return must_fail() ? NULL : real_malloc(size);
}

void *starved_calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : real_calloc(count, size);
}

void *starved_realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : real_realloc(memory, size);
}
