#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    run_script(bytes, size);
    CHECK(live_allocations() == 0);
    return 0;
}
