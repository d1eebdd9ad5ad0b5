#include <stdio.h>

#include "list.h"

int main(void) {
    struct node *list = NULL;
    int value;
    while (scanf("%d", &value) == 1) list = push(list, value);
    for (struct node *each = list; each; each = each->next) printf("%d\n", each->value);
    if (list) printf("largest: %d\n", largest(list));
    else puts("no numbers");
    return 0;
}
