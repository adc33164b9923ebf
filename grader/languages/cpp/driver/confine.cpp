// What a worker gives up before it loads a student's code: all that the server may do beyond running it.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "internal.h"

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
}

bool grader::confine() {
    bool apart = leaveDomain(), shutIn = forbidLaunching();  // each as far as this kernel can
    return apart && shutIn;
}
