// Linux: takes batches of jobs from the judge, lays out each one's files, has a worker run it, and replies with
// its CPU time and the files that it left. No student's code runs here. protocol.py describes the messages.
#include <dirent.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "internal.h"

using grader::fail;
using std::string;
using std::string_view;

namespace {
const size_t MOST_REPLY_BYTES = 1000000, MOST_WRITTEN_FILES = 20;
enum Ending : int32_t { GATHERED, IN_FOLDER, RUN_AGAIN };
struct Outcome {
    int32_t status;
    Ending ending;
    int64_t nanoseconds;
};

enum { JOB, KEYS, OUTPUT, ERRORS, ANSWERS, DRIVER_FILES };
const char* const NAMES[] = {"grader-job", "grader-keys", "grader-output", "grader-errors", "grader-answers"};
int files[DRIVER_FILES];  // kept open for as long as a worker lives
DIR* folder;
bool confined, reusable;
string program, request, reply;
std::vector<const char*> given;

struct {
    pid_t pid;
    clockid_t clock;
    int orders, receipts;
    bool used;
} worker;

bool readAll(int file, void* to, size_t size) {
    for (ssize_t got; size; size -= got, to = (char*)to + got)
        if ((got = read(file, to, size)) <= 0) return false;
    return true;
}

void writeAll(int file, string_view bytes) {
    for (ssize_t put; !bytes.empty(); bytes.remove_prefix(put))
        if ((put = write(file, bytes.data(), bytes.size())) <= 0) fail("writing");
}

int create(const char* name) {
    int file = open(name, O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0600);
    if (file < 0) fail(name);
    return file;
}

void writeFile(const char* name, string_view content) {
    for (const char* slash = name; (slash = strchr(slash + 1, '/'));) mkdir(string(name, slash).c_str(), 0700);
    int file = create(name);
    writeAll(file, content);
    if (close(file)) fail(name);
}

string_view takeField(string_view& unread) {
    uint32_t size;
    memcpy(&size, unread.data(), sizeof size);
    string_view field = unread.substr(sizeof size, size);
    unread.remove_prefix(sizeof size + size + 1);
    return field;
}

char* addField(uint32_t size) {
    reply.append((char*)&size, sizeof size).append(size + 1, 0);
    return &reply[reply.size() - size - 1];
}

bool addFile(const char* name, int file) {
    struct stat status;
    if (fstat(file, &status) || !S_ISREG(status.st_mode) || reply.size() + status.st_size > MOST_REPLY_BYTES) return false;
    strcpy(addField(strlen(name)), name);
    return pread(file, addField(status.st_size), status.st_size, 0) == status.st_size;
}

// Moves what the job left into the reply. Anything unusual stays in the folder, for the judge to look at.
bool gather() {
    for (int file : {OUTPUT, ERRORS, ANSWERS})
        if (!addFile(NAMES[file], files[file])) return false;
    std::vector<string> written;
    size_t driverFiles = 0;
    rewinddir(folder);
    while (dirent* entry = readdir(folder)) {
        string_view name = entry->d_name;
        auto isIt = [&](const char* other) { return name == other; };
        if (name == "." || name == ".." || name == "grader-program") continue;
        if (std::any_of(NAMES, NAMES + DRIVER_FILES, isIt)) driverFiles++;
        else if (std::none_of(given.begin(), given.end(), isIt)) written.emplace_back(name);
    }
    if (driverFiles != DRIVER_FILES || written.size() > MOST_WRITTEN_FILES) return false;
    for (string& name : written) {
        int file = open(name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        bool added = addFile(name.c_str(), file);
        close(file);
        if (!added) return false;
    }
    for (const char* name : given)
        if (unlink(name) && errno != ENOENT) return false;
    for (string& name : written)
        if (unlink(name.c_str())) fail("removing a file");
    return true;
}

// Anew for each use, so that a worker cannot leave anything in it.
void writeProgram() {
    unlink("grader-program");
    writeFile("grader-program", program);
}

int exitStatusOf(pid_t child) {
    int status;
    if (waitpid(child, &status, 0) < 0) fail("waiting for a process");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void startWorker() {
    writeProgram();
    for (int file = 0; file < DRIVER_FILES; file++) files[file] = create(NAMES[file]);
    int orders[2], receipts[2];
    pid_t server = getpid();
    if (pipe(orders) || pipe(receipts) || (worker.pid = fork()) < 0) fail("starting a worker");
    if (!worker.pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != server || (!grader::confine() && confined)) fail("confining a worker");
        if (dup2(orders[0], grader::ORDERS) < 0 || dup2(receipts[1], grader::RECEIPTS) < 0) fail("starting a worker");
        for (int file = 3; file <= receipts[1]; file++) close(file);  // the last one opened is the highest
        grader::work(reusable);
    }
    close(receipts[1]);
    if (clock_getcpuclockid(worker.pid, &worker.clock)) fail("finding a worker's clock");
    worker.orders = orders[1], worker.receipts = receipts[0], worker.used = false;
    close(orders[0]);
}

// Gives its exit status. It is either ending already, or waiting for an order.
int endWorker() {
    close(worker.orders);
    int status = exitStatusOf(worker.pid);
    close(worker.receipts);
    for (int file : files) close(file);
    worker.pid = 0;
    return status;
}

// Zero once the worker has died.
char awaitReceipt() {
    char receipt = 0;
    if (read(worker.receipts, &receipt, 1) < 0) fail("reading a receipt");
    return receipt;
}

int64_t workersTime() {
    timespec time;
    if (clock_gettime(worker.clock, &time)) fail("reading a worker's clock");
    return time.tv_sec * 1000000000L + time.tv_nsec;
}

void layOut(string_view fields) {
    for (int file : files)
        if (ftruncate(file, 0)) fail("emptying a file");
    for (int file : {JOB, KEYS}) writeAll(files[file], takeField(fields));
    for (given.clear(); !fields.empty();) {
        given.push_back(takeField(fields).data());
        writeFile(given.back(), takeField(fields));
    }
}

// Runs a tool on the program, such as the one that finds lines. Another sandbox for that would cost far more.
Outcome inspect(string_view fields) {
    std::vector<const char*> command;
    while (!fields.empty()) command.push_back(takeField(fields).data());
    command.push_back(nullptr);
    writeProgram();
    int log = create("grader-log");
    pid_t tool = fork();
    if (tool < 0) fail("starting a tool");
    if (!tool) {
        if (!close(0) && dup2(log, 1) == 1 && dup2(log, 2) == 2) execv(command[0], (char**)command.data());
        fail(command[0]);
    }
    int status = exitStatusOf(tool);
    if (!addFile(NAMES[OUTPUT], log) || close(log) || unlink("grader-log")) fail("reading a tool's output");
    return {status, GATHERED, 0};
}

Outcome run(string_view job) {
    string_view kind = takeField(job);
    if (kind == "tool") return inspect(job);
    if (worker.pid && kind == "new") endWorker();
    if (!worker.pid) {
        startWorker();
        if (awaitReceipt() != grader::READY) return {endWorker(), IN_FOLDER, 0};
    }
    int64_t began = workersTime();
    layOut(job);
    bool wasUsed = std::exchange(worker.used, true);
    writeAll(worker.orders, {&grader::READY, 1});
    char receipt = awaitReceipt();
    if (!receipt) {
        int64_t nanoseconds = workersTime() - began;
        int status = endWorker();
        return {status, wasUsed ? RUN_AGAIN : IN_FOLDER, nanoseconds};
    }
    bool gathered = gather();
    int64_t nanoseconds = workersTime() - began;  // only now, so that nothing in the reply was worked out later
    if (!gathered || receipt != grader::READY) endWorker();
    return {0, gathered ? GATHERED : IN_FOLDER, nanoseconds};
}

// Whether the batch can go on.
bool answer(string_view job) {
    uint32_t size = 0;
    reply.assign(sizeof size + sizeof(Outcome), 0);
    Outcome outcome = run(job);
    if (outcome.ending != GATHERED) reply.resize(sizeof size + sizeof outcome);
    size = reply.size() - sizeof size;
    memcpy(&reply[0], &size, sizeof size);
    memcpy(&reply[sizeof size], &outcome, sizeof outcome);
    writeAll(1, reply);
    return outcome.ending == GATHERED;
}

// Jobs are read one at a time, so that a worker finds no later one in its memory.
void serveBatch(uint32_t bytesLeft) {
    bool goesOn = true;
    for (uint32_t size; bytesLeft; bytesLeft -= sizeof size + size + 1) {
        if (!readAll(0, &size, sizeof size)) _exit(0);
        request.resize(size + 1);
        if (!readAll(0, &request[0], size + 1)) _exit(0);
        if (goesOn) goesOn = answer({request.data(), size});
        else writeAll(1, {"\0\0\0\0", 4});
    }
    writeAll(2, {"", 1});  // the bell
}

// What every worker would otherwise do anew: bind the library's symbols, and set up the allocator's sizes.
void warmUp() {
    static void* volatile kept[8];
    int count = 0, number;
    for (size_t size : {16, 160, 472, 1200, 2048, 4096}) kept[count++] = malloc(size);
    std::ifstream file("/dev/null");
    file >> number;
    std::ostringstream text;
    text << "(" << count << ',' << std::endl;
}
}

int main(int, char** arguments) {
    confined = !strcmp(arguments[1], "confined");
    reusable = !strcmp(arguments[2], "reusable");
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    warmUp();
    struct stat status;
    int file = open("grader-program", O_RDONLY);
    if (file < 0 || fstat(file, &status)) fail("opening the program");
    program.resize(status.st_size);
    if (!readAll(file, &program[0], program.size()) || close(file) || !(folder = opendir("."))) fail("reading the program");
    writeAll(1, {"\0\0\0\0", 4});
    writeAll(2, {"", 1});
    for (uint32_t size; readAll(0, &size, sizeof size);) serveBatch(size);
    _exit(0);
}
