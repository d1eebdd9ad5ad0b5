
/* Follows sanitizers.c: finds leaks, as LeakSanitizer cannot in a sandbox that forbids ptrace.
 *
 * It lists every block. At exit, one is lost if no chain of pointers leads to it from a global or
 * thread-local variable, nor from the stack of a program that called exit.
 * It calls nothing whose name students take for their own, as they do qsort, stat and strstr. */
#include <fnmatch.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);
int __real_main(int, char **, char **);

struct block {
    uintptr_t start;
    size_t size;
    /* The next in the list of those to look into, once it is reached. */
    struct block *next;
};

/* A hash table while the program runs, and a sorted list at its exit. */
static struct block *blocks;
static size_t room, held;
static struct block list_end, *unread = &list_end;
static char is_locked, is_closed, has_returned;
static long owner;
static uintptr_t loader_start, loader_end;

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) syscall(SYS_sched_yield);
}

static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

static size_t home_of(uintptr_t start) { return (start * 0x9E3779B97F4A7C15ull >> 32) & (room - 1); }

static size_t slot_of(uintptr_t start) {
    size_t slot = home_of(start);
    while (blocks[slot].start && blocks[slot].start != start) slot = (slot + 1) & (room - 1);
    return slot;
}

static void grow(void) {
    struct block *old = blocks;
    size_t old_room = room;
    room = room ? 2 * room : 1024;
    blocks = mmap(NULL, room * sizeof *old, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (blocks == MAP_FAILED) syscall(SYS_exit_group, 1);
    for (size_t i = 0; i < old_room; i++)
        if (old[i].start) blocks[slot_of(old[i].start)] = old[i];
    if (old) munmap(old, old_room * sizeof *old);
}

static void on_allocation(const volatile void *start, size_t size) {
    if (is_closed) return;
    lock();
    if (++held > room / 2) grow();
    blocks[slot_of((uintptr_t)start)] = (struct block){(uintptr_t)start, size, NULL};
    unlock();
}

static void on_release(const volatile void *start) {
    if (is_closed || !start) return;
    lock();
    size_t gap = slot_of((uintptr_t)start), mask = room - 1;
    if (blocks[gap].start) {
        held--;
        /* Moves up each block that the gap would cut off from its home. */
        for (size_t i = (gap + 1) & mask; blocks[i].start; i = (i + 1) & mask)
            if (((i - home_of(blocks[i].start)) & mask) >= ((i - gap) & mask)) blocks[gap] = blocks[i], gap = i;
        blocks[gap].start = 0;
    }
    unlock();
}

static void reach(uintptr_t pointer) {
    size_t low = 0, high = held;
    if (pointer < blocks[0].start) return;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(blocks[middle].start <= pointer ? &low : &high) = middle;
    }
    struct block *block = &blocks[low];
    /* An empty array from new[] is known by its end. */
    size_t offset = pointer - block->start;
    if (!block->next && (offset < block->size || (offset == block->size && offset <= sizeof offset)))
        block->next = unread, unread = block;
}

static void scan(uintptr_t start, size_t size) {
    const size_t word = sizeof start;
    for (uintptr_t at = (start + word - 1) & -word; at + word <= start + size; at += word)
        reach(*(uintptr_t *)at);
}

static int scan_variables(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size, (void)data;
    if (!fnmatch("*/libasan.*", object->dlpi_name, 0) || !fnmatch("*/libubsan.*", object->dlpi_name, 0)) return 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) scan(start, part->p_memsz);
        if (part->p_type == PT_TLS && object->dlpi_tls_data) scan((uintptr_t)object->dlpi_tls_data, part->p_memsz);
        if (part->p_type == PT_LOAD && part->p_flags & PF_X && object->dlpi_addr == getauxval(AT_BASE))
            loader_start = start, loader_end = start + part->p_memsz;
    }
    return 0;
}

/* AddressSanitizer keeps some local variables in frames of its own. */
static void scan_stack(uintptr_t bottom) {
    void *frames = __asan_get_current_fake_stack(), *start, *end;
    for (void **at = (void **)bottom; (uintptr_t)at < stack_top; at++) {
        reach((uintptr_t)*at);
        if (frames && __asan_addr_is_in_fake_stack(frames, *at, &start, &end))
            scan((uintptr_t)start, (char *)end - (char *)start);
    }
}

static void follow_pointers(void) {
    while (unread != &list_end) {
        struct block *block = unread;
        unread = block->next;
        scan(block->start, block->size);
    }
}

/* The dynamic loader keeps its blocks where we do not look. */
static int is_the_loaders(const struct block *block) {
    void *frames[2];
    int thread;
    return __asan_get_alloc_stack((void *)block->start, frames, 2, &thread) == 2 &&
           (uintptr_t)frames[1] - loader_start < loader_end - loader_start;
}

/* Another thread's stack may hold anything. One that was just joined takes a moment to go. */
static int is_alone(void) {
    struct stat tasks;
    struct timespec pause = {0, 1000000};
    for (int tries = 0; tries < 200; tries++, nanosleep(&pause, NULL))
        if (fstatat(AT_FDCWD, "/proc/self/task", &tasks, 0) || tasks.st_nlink <= 3) return 1;
    return 0;
}

static int by_start(const void *a, const void *b, void *data) {
    (void)data;
    uintptr_t left = ((const struct block *)a)->start, right = ((const struct block *)b)->start;
    return (left > right) - (left < right);
}

static void report_lost(void) {
    size_t bytes = 0, count = 0;
    const struct block *first = NULL;
    for (const struct block *block = blocks; block < blocks + held; block++)
        if (!block->next) bytes += block->size, count++, first = first ? first : block;
    if (!first) return;
    say_history("leak", (void *)first->start, __asan_get_alloc_stack);
    say("\t");
    say_number(bytes, 10);
    say(" ");
    say_number(count, 10);
    say("\n");
}

/* After the program's own destructors and exit handlers. */
__attribute__((destructor(101))) static void find_leaks(void) {
    enum { THREAD_RECORD = 1536 };
    volatile uintptr_t bottom = 0;
    __builtin_unwind_init();
    if (syscall(SYS_gettid) != owner || !is_alone() || !held) return;
    is_closed = 1;
    held = 0;
    for (size_t i = 0; i < room; i++)
        if (blocks[i].start) blocks[held++] = blocks[i];
    qsort_r(blocks, held, sizeof *blocks, by_start, NULL);
    dl_iterate_phdr(scan_variables, NULL);
    scan((uintptr_t)pthread_self(), THREAD_RECORD);
    if (!has_returned) scan_stack((uintptr_t)&bottom);
    follow_pointers();
    for (size_t i = 0; i < held; i++)
        if (!blocks[i].next && is_the_loaders(&blocks[i])) reach(blocks[i].start);
    follow_pointers();
    report_lost();
}

/* Once main has returned, what it left on the stack keeps nothing alive. */
int __wrap_main(int count, char **arguments, char **environment) {
    stack_top = (uintptr_t)arguments;
    int status = __real_main(count, arguments, environment);
    has_returned = 1;
    return status;
}

__attribute__((constructor(101))) static void start_listing(void) {
    owner = syscall(SYS_getpid);
    grow();
    pthread_atfork(lock, unlock, unlock);
    __sanitizer_install_malloc_and_free_hooks(on_allocation, on_release);
}
