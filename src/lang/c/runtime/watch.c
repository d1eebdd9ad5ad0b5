/* Runs inside a student's program, and tells the grader where it went wrong.
 *
 * A plain program gets it as a preloaded library, and most only in a second run, if the first
 * failed. Each record is one line on standard error, which incident.rs reads and removes:
 *
 *     \1grader KIND ADDRESS... <tab> DETAIL
 *
 * It allocates nothing, and prefers system calls to functions that a student may have redefined. */
#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 48, MOST_STEPS = 256, THREAD_STACK = 16 << 20 };

static int channel = 2;
static uintptr_t stack_top;

static void say(const char *text) {
    const volatile char *end = text;
    while (*end) end++;
    syscall(SYS_write, channel, text, end - text);
}

static void say_number(uintptr_t number, unsigned base) {
    char digits[24], *first = digits + sizeof digits - 1;
    *first = 0;
    do *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    say(first);
}

static void begin_record(const char *kind) {
    say("\1grader ");
    say(kind);
}

/* The first object is the program. Makes the address one in its file, or 0. */
static int place_in_program(struct dl_phdr_info *object, size_t size, void *data) {
    uintptr_t *address = data, offset = *address - object->dlpi_addr;
    (void)size;
    *address = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD && offset - part->p_vaddr < part->p_memsz) *address = offset;
    }
    return 1;
}

static int say_frame(uintptr_t address) {
    dl_iterate_phdr(place_in_program, &address);
    if (!address) return 0;
    say(" ");
    say_number(address, 16);
    return 1;
}

struct walk {
    int frames, steps;
};

static _Unwind_Reason_Code step(struct _Unwind_Context *frame, void *data) {
    struct walk *walk = data;
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    /* A return address is just past its call. */
    walk->frames += say_frame(address - !is_exact);
    return walk->frames < MOST_FRAMES && ++walk->steps < MOST_STEPS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Frames are written as they are found, since a damaged stack may end the walk with a crash. */
static void say_stack(void) {
    struct walk walk = {0, 0};
    _Unwind_Backtrace(step, &walk);
}

static int is_overflow(uintptr_t touched, const ucontext_t *context) {
#if defined(__x86_64__)
    uintptr_t pointer = context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    uintptr_t pointer = context->uc_mcontext.sp;
#else
    uintptr_t pointer = touched;
    (void)context;
#endif
    struct rlimit stack;
    if (syscall(SYS_getpid) != syscall(SYS_gettid) || getrlimit(RLIMIT_STACK, &stack)) return 0;
    return touched < stack_top && touched + 4096 >= pointer && stack_top - pointer > stack.rlim_cur / 2;
}

static void on_signal(int number, siginfo_t *info, void *context) {
    uintptr_t touched = (uintptr_t)info->si_addr;
    const char *kind = number == SIGABRT ? "abort" : number == SIGFPE ? "arithmetic" : "trap";
    if (number == SIGSEGV || number == SIGBUS) {
        int is_null = info->si_code == SEGV_MAPERR && touched < 4096;
        kind = is_null ? "null" : is_overflow(touched, context) ? "stack" : "memory";
    }
    begin_record(kind);
    say_stack();
    say("\n");
    /* The handler has been reset, so this ends the program as it would have ended. */
    syscall(SYS_tgkill, syscall(SYS_getpid), syscall(SYS_gettid), number);
}

__attribute__((constructor(101))) static void start_watching(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    static char spare_stack[1 << 16];
    static stack_t spare;
    static struct sigaction action;
    static pthread_attr_t threads;

    stack_top = (uintptr_t)__builtin_frame_address(0);
    spare.ss_sp = spare_stack;
    spare.ss_size = sizeof spare_stack;
    sigaltstack(&spare, NULL);
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) sigaction(fatal[i], &action, NULL);

    /* Each would take as much as the main thread, and a few would use up the allowance. */
    pthread_attr_init(&threads);
    pthread_attr_setstacksize(&threads, THREAD_STACK);
    pthread_setattr_default_np(&threads);

    /* At a terminal, a prompt shows before the program waits for its answer. */
    if (getenv("GRADER_ECHO")) setvbuf(stdout, NULL, _IONBF, 0);
    unsetenv("LD_PRELOAD");
}

#if defined(PRELOADED) && defined(__GLIBC__)
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

__attribute__((noinline, noreturn)) static void refuse(void) {
    begin_record("refused");
    say_stack();
    say("\n");
    for (;;) syscall(SYS_exit_group, 1);
}

void *malloc(size_t size) {
    void *block = __libc_malloc(size);
    if (!block) refuse();
    return block;
}

void *calloc(size_t count, size_t size) {
    void *block = __libc_calloc(count, size);
    if (!block) refuse();
    return block;
}

void *realloc(void *old, size_t size) {
    void *block = __libc_realloc(old, size);
    if (!block && size) refuse();
    return block;
}
#endif
