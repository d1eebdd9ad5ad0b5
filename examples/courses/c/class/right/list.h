#ifndef LIST_H
#define LIST_H

struct node {
    int value;
    struct node *next;
};

struct node *push(struct node *list, int value);
int largest(const struct node *list);
void release(struct node *list);

#endif
