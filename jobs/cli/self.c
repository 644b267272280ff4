#include "jobs/cli/self.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MOST_WORDS = 16, EXIT_NOT_STARTED = 127 };

/* The bundle's launcher runs us through its own loader, which is then what the kernel takes for the program. */
static const char *own_path(void)
{
    return getauxval(AT_BASE) ? "/proc/self/exe" : program_invocation_name;
}

pid_t self_start(const struct cli *cli, const char *const *words)
{
    const char *argv[MOST_WORDS] = { program_invocation_name, "--config",
                                     cli->settings.path ? cli->settings.path : "" };
    for (size_t at = 3; *words; at++) {
        assert(at + 1 < MOST_WORDS);
        argv[at] = *words++;
    }
    const pid_t parent = getpid();
    const pid_t pid = fork();
    if (pid != 0)
        return pid;
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent)
        execv(own_path(), (char *const *)argv);
    _exit(EXIT_NOT_STARTED);
}
