
/* Follows watch.c in a sanitized program: writes the sanitizers' first finding as a record. */
#include <fcntl.h>

const char *__asan_get_report_description(void);
void *__asan_get_report_address(void);
size_t __asan_get_alloc_stack(void *block, void **frames, size_t most, int *thread);
size_t __asan_get_free_stack(void *block, void **frames, size_t most, int *thread);
void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

/* Leaves the record open for its detail. */
static void say_history(const char *kind, void *block, __typeof__(__asan_get_free_stack) *stack) {
    void *frames[MOST_FRAMES];
    int thread;
    size_t count = stack(block, frames, MOST_FRAMES, &thread);
    begin_record(kind);
    for (size_t i = 0; i < count; i++) say_frame((uintptr_t)frames[i]);
}

static void say_finding(const char *kind, const char *detail) {
    begin_record(kind);
    say_stack();
    say("\t");
    say(detail);
    say("\n");
}

void __asan_on_error(void) {
    void *block = __asan_get_report_address();
    say_finding("address", __asan_get_report_description());
    if (block) {
        say_history("freed", block, __asan_get_free_stack);
        say("\n");
        say_history("allocated", block, __asan_get_alloc_stack);
        say("\n");
    }
    syscall(SYS_exit_group, 1);
}

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    say_finding("undefined", message);
    syscall(SYS_exit_group, 1);
}

__attribute__((constructor(101))) static void start_reporting(void) {
    /* The program may close or redirect its standard error. */
    long copy = syscall(SYS_fcntl, 2, F_DUPFD_CLOEXEC, 200);
    if (copy >= 0) channel = copy;
    begin_record("started\n");
}
