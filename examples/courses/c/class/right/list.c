#include <stdlib.h>

#include "list.h"

struct node *push(struct node *list, int value) {
    struct node *first = malloc(sizeof *first);
    first->value = value;
    first->next = list;
    return first;
}

int largest(const struct node *list) {
    int best = list->value;
    for (; list; list = list->next)
        if (list->value > best) best = list->value;
    return best;
}

void release(struct node *list) {
    while (list) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
}
