// The launcher puts each rank in a process group of its own, which would otherwise outlive it.
#include <signal.h>
#include <sys/prctl.h>

static __attribute__((constructor)) void dieWithLauncher(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }
