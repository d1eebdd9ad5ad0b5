/* A main that returns nothing would exit with whatever a register held. */
int __real_main(int, char **, char **);

int __wrap_main(int count, char **arguments, char **environment) {
    __real_main(count, arguments, environment);
    return 0;
}
