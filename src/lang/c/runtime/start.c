/* Linked into each plain program, to give main a stack of zeros. */

/* What the loader left there differs from one system to the next, and would decide the marks of
 * programs that forget to set a variable. */
__attribute__((noinline)) static void clear_stack(void) {
    volatile long below[2048];
    for (unsigned at = 0; at < sizeof below / sizeof *below; at++) below[at] = 0;
}

int __real_main(int, char **, char **);

int __wrap_main(int count, char **arguments, char **environment) {
    clear_stack();
#ifdef WITHOUT_STATUS
    /* A main that returns nothing would exit with whatever a register held. */
    __real_main(count, arguments, environment);
    return 0;
#else
    return __real_main(count, arguments, environment);
#endif
}
