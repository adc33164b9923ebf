// Linux: forks a process for each job, which is many times cheaper than starting a sanitized program.
// The student's code is loaded only in that process, after it has given up all that this one may do.
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

namespace grader_ {
void openConsole();
void runJob();
}

namespace {
const long LANDLOCK_CREATE_RULESET = 444, LANDLOCK_RESTRICT_SELF = 446;

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)
#define NEVER(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), REFUSE
#define ONLY_IF(call, test, first) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4), LOAD(args[0]), BPF_JUMP(BPF_JMP | test | BPF_K, first, 0, 1), ALLOW, REFUSE

// Narrows the sandbox's allow-list, which has already checked the architecture.
bool forbidLaunching() {
    sock_filter rules[] = {
        LOAD(nr),
#ifdef SYS_fork
        NEVER(SYS_fork), NEVER(SYS_vfork),
#endif
        NEVER(SYS_execve), NEVER(SYS_prctl), NEVER(SYS_fallocate),
        ONLY_IF(SYS_clone, BPF_JSET, CLONE_THREAD),
        ONLY_IF(SYS_tgkill, BPF_JEQ, (uint32_t)getpid()),  // abort() signals its own process
        ALLOW,
    };
    sock_fprog program = {sizeof rules / sizeof *rules, rules};
    return !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program);
}

// A Landlock domain of its own keeps the job out of this process's memory and pipes under /proc.
bool leaveDomain() {
    uint64_t execute = 1;
    int rules = syscall(LANDLOCK_CREATE_RULESET, &execute, sizeof execute, 0);
    return rules >= 0 && !syscall(LANDLOCK_RESTRICT_SELF, rules, 0) && !close(rules);
}

// What every job would otherwise do anew: bind the library's symbols, and set up the allocator's sizes.
void warmUp() {
    static void* kept[8];
    int count = 0, number;
    for (size_t size : {16, 160, 472, 1200, 2048, 4096}) kept[count++] = malloc(size);
    std::ifstream file("/dev/null");
    file >> number;
    std::ostringstream text;
    text << "(" << count << ',' << std::endl;
}

// Replies with the exit status and the CPU microseconds of a process that runs a job, or only tries the guards.
void serve(bool confined, bool job) {
    pid_t server = getpid(), child = fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        bool apart = leaveDomain(), shutIn = forbidLaunching();  // each as far as this kernel can
        if (getppid() != server || (confined && !(apart && shutIn))) _exit(1);
        if (!job) _exit(0);
        grader_::openConsole();  // which closes the pipes to the judge
        if (dlopen("./grader-program", RTLD_LAZY)) grader_::runJob();
        fprintf(stderr, "%s\n", dlerror());
        _exit(1);
    }
    int status;
    rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0) _exit(1);
    long micros = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000L + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    char reply[64] = {};
    reply[0] = snprintf(reply + 4, 60, "%d %ld", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), micros);
    if (write(1, reply, 4 + reply[0]) < 0 || write(2, "", 1) < 0) _exit(1);
}
}

int main(int, char** arguments) {
    bool confined = !strcmp(arguments[1], "confined");
    signal(SIGXFSZ, SIG_DFL);
    warmUp();
    serve(confined, false);
    for (uint32_t request; read(0, &request, sizeof request) == sizeof request;) serve(confined, true);
    _exit(0);
}
