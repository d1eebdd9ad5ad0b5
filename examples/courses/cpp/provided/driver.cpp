#include <cstdio>

#include "stack.hpp"

// A number is pushed, and a 0 pops.
int main() {
    Stack<int> stack;
    for (int number; std::scanf("%d", &number) == 1;) {
        if (number != 0) stack.push(number);
        else if (stack.pop(number)) std::printf("%d\n", number);
        else std::puts("empty");
    }
    std::printf("%d left\n", stack.size());
}
