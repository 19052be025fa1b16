/* Runs every test, or those whose names contain the argument. The first failure aborts. */
#include <stdio.h>

#include "support.h"

static struct {
    const char *name;
    void (*run)(void);
} tests[100];
static size_t test_count;

void add_test(const char *name, void (*run)(void)) {
    CHECK(test_count < COUNT(tests));
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

int main(int argc, char **argv) {
    static const char *const SETS[] = {"best", "baseline", "avx2", "avx512"};
    int passed = 0;
    for (size_t set = SSA_INSTRUCTIONS_BASELINE; set < COUNT(SETS); set++) {
        instructions_under_test = (ssa_instruction_set)set;
        for (size_t i = 0; i < test_count && ssa_cpu_has(instructions_under_test); i++) {
            if (argc > 1 && !strstr(tests[i].name, argv[1])) continue;
            printf("%s: %s\n", SETS[set], tests[i].name);
            fflush(stdout);
            tests[i].run();
#ifdef __linux__
            CHECK(live_allocations() == 0);
#endif
            passed++;
        }
    }
    printf("%d passed\n", passed);
    return passed == 0;
}
