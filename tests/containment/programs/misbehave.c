/* A student program, in C and in C++ alike, that misbehaves as its input says. Every act is
 * bounded, so that it ends by itself even if no limit stops it. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define ACT(name) if (!strcmp(act, name))

enum { MIB = 1 << 20 };
static char block[MIB];
static char *volatile kept;

static void *rest(void *seconds) {
    sleep(seconds ? 60 : 0);
    return NULL;
}

static int recurse(int depth) {
    volatile char frame[1000];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

int main(void) {
    char act[100], target[1000] = "";
    pthread_t threads[100];
    int is_denied = 1;
    if (scanf("%99s %999[^\n]", act, target) < 1) return 1;
    ACT("spin") while (clock() < 20 * CLOCKS_PER_SEC) {}
    ACT("sleep") sleep(60);
    ACT("flood") for (int i = 0; i < 64; i++) fwrite(block, 1, MIB, stdout);
    ACT("grow") for (int i = 0; i < 512; i++) kept = (char *)memset(malloc(MIB), 1, MIB);
    ACT("reserve") kept = (char *)malloc((size_t)MIB << 12);
#ifdef __cplusplus
    ACT("new") try { kept = new char[(size_t)MIB << 12]; } catch (...) { return 1; }
#endif
    ACT("recurse") recurse(atoi(target));
    ACT("null") *kept = 1;
    ACT("leak") kept = (char *)malloc(7), kept = NULL;
    ACT("threads") for (int i = 0; i < 100; i++) pthread_create(&threads[i], NULL, rest, act);
    ACT("forks") for (int i = 0; i < 100; i++) if (fork() == 0) _exit(rest(act) != NULL);
    ACT("ordinary") {
        for (int i = 0; i < 20; i++) if (pthread_create(&threads[i], NULL, rest, NULL)) return 1;
        for (int i = 0; i < 20; i++) pthread_join(threads[i], NULL);
    }
    ACT("huge-file") {
        FILE *file = fopen("huge", "w");
        for (int i = 0; i < 64; i++) fwrite(block, 1, MIB, file);
    }
    ACT("read") is_denied = !fopen(target, "r");
    ACT("write") is_denied = !fopen(target, "w");
    ACT("socket") is_denied = socket(AF_INET, SOCK_STREAM, 0) < 0;
    puts(is_denied ? "ok" : "reached");
    return 0;
}
