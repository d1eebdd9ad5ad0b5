/* Linked into a native program, which can then fork for each test before any of its own code has
 * run. forking.rs is its other half.
 *
 * It allocates nothing and calls only `syscall`, since a student may redefine any other function. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REPLY_MARK 0x666f726b

static void transfer(long call, int file, void *bytes, long length) {
    while (length > 0) {
        long done = syscall(call, file, bytes, length);
        if (done <= 0) syscall(SYS_exit_group, 1);
        bytes = (char *)bytes + done;
        length -= done;
    }
}

static void copy(int from, int to, long length) {
    char piece[4096];
    for (long size = sizeof piece; length > 0; length -= size) {
        if (length < size) size = length;
        transfer(SYS_read, from, piece, size);
        transfer(SYS_write, to, piece, size);
    }
}

static long rewound(int file) {
    long length = syscall(SYS_lseek, file, 0L, SEEK_END);
    syscall(SYS_lseek, file, 0L, SEEK_SET);
    return length;
}

/* A test's own arguments, each ended by a zero, in place of the parent's. Without ARGUMENT_BYTES
 * there is no static data here, which a C program's huge arrays could put out of reach. */
static void take_arguments(char **arguments) {
    unsigned length;
    transfer(SYS_read, 0, &length, sizeof length);
#ifdef ARGUMENT_BYTES
    static char given[ARGUMENT_BYTES];
    length = __builtin_bswap32(length);
    if (length > sizeof given) syscall(SYS_exit_group, 1);
    transfer(SYS_read, 0, given, length);
    for (char *next = given; next < given + length && *++arguments;) {
        *arguments = next;
        while (*next++) {}
    }
#else
    (void)arguments;
#endif
}

/* Returns only in a child, whose standard streams are files with no name. */
static void serve(char **arguments) {
    for (;;) {
        struct __attribute__((packed)) { char mark; unsigned length; } request;
        struct rusage used;
        int files[3], status, stream;
        transfer(SYS_read, 0, &request, sizeof request);
        for (stream = 0; stream < 3; stream++)
            files[stream] = (int)syscall(SYS_openat, AT_FDCWD, ".", O_TMPFILE | O_RDWR, 0600);
        if (files[0] < 0 || files[1] < 0 || files[2] < 0) syscall(SYS_exit_group, 1);
        copy(0, files[0], __builtin_bswap32(request.length));
        rewound(files[0]);
        take_arguments(arguments);
        long child = syscall(SYS_clone, (long)SIGCHLD, 0L, 0L, 0L, 0L);
        if (child == 0) {
            for (stream = 0; stream < 3; stream++) {
                syscall(SYS_dup3, files[stream], stream, 0);
                syscall(SYS_close, files[stream]);
            }
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &used) != child)
            syscall(SYS_exit_group, 1);
        long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
        long cpu_ms = seconds * 1000 + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;
        long printed = rewound(files[1]), complained = rewound(files[2]);
        unsigned reply[] = {REPLY_MARK, status, cpu_ms, used.ru_maxrss, printed, complained};
        for (unsigned at = 0; at < sizeof reply / sizeof *reply; at++)
            reply[at] = __builtin_bswap32(reply[at]);
        transfer(SYS_write, 1, reply, sizeof reply);
        copy(files[1], 1, printed);
        copy(files[2], 1, complained);
        for (stream = 0; stream < 3; stream++) syscall(SYS_close, files[stream]);
    }
}

static void serve_if_asked(int count, char **arguments, char **environment) {
    (void)count;
    for (; *environment; environment++) {
        const char *wanted = "GRADER_FORKS=1", *set = *environment;
        while (*wanted && *wanted == *set) wanted++, set++;
        if (!*wanted) serve(arguments);
    }
}

__attribute__((section(".preinit_array"), used))
static void (*before_constructors)(int, char **, char **) = serve_if_asked;
