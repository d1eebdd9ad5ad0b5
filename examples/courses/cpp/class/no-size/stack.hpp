#pragma once

template <class T> class Stack {
    struct Node {
        T value;
        Node *below;
    };
    Node *top = nullptr;
    int count = 0;

public:
    ~Stack() { for (T value; count > 0;) pop(value); }

    int length() const { return count; }

    void push(T value) {
        top = new Node{value, top};
        count++;
    }

    bool pop(T &value) {
        if (!top) return false;
        Node *old = top;
        value = old->value;
        top = old->below;
        delete old;
        count--;
        return true;
    }
};
