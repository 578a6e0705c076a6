// Runs every test, or those whose names contain the argument.
#include "host.h"

enum { ROOM = 100 };

static const char *names[ROOM];
static Test *tests[ROOM];
static int count;

void add_test(const char *name, Test *test) {
    CHECK(count < ROOM);
    names[count] = name;
    tests[count++] = test;
}

int main(int word_count, char **words) {
    int passed = 0;
    for (int index = 0; index < count; index++) {
        if (word_count < 2 || strstr(names[index], words[1])) {
            tests[index](NATIVE);
            tests[index](FOREIGN);
            passed++;
        }
    }
    printf("%d tests passed, each in two hosts\n", passed);
    return passed == 0;
}
