// Counts the library's calls to the allocator, which the linker sends here.
#include "crowd.h"

static __thread size_t allocations;

#define WRAP(Result, name, parameters, arguments)                                                                      \
    Result __real_##name parameters;                                                                                   \
    Result __wrap_##name parameters {                                                                                  \
        allocations++;                                                                                                 \
        return __real_##name arguments;                                                                                \
    }

WRAP(void *, malloc, (size_t size), (size))
WRAP(void *, calloc, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, (void *old, size_t size), (old, size))
WRAP(int, posix_memalign, (void **made, size_t alignment, size_t size), (made, alignment, size))

TEST(frame_allocates_nothing) {
    Crowd crowd;
    SfGoal goal = goal_at(style, vec(0.2f, 1.4f, 1));
    gather(&crowd, style, 20);
    Host *host = &crowd.owner;
    host->world.cast_rays = style == FOREIGN ? cast_rays : NULL;
    advance_all(&crowd);
    OK(step_all(&crowd));
    size_t before = allocations;
    CHECK(before > 0);
    for (int tick = 0; tick < 100; tick++) {
        OK(sf_character_restore(host->character, &host->joints));
        OK(sf_character_set_target(host->character, "hands.left.target", &goal));
        OK(sf_character_set_number(host->character, "gaze.weight", 0.5));
        walk(host, 1);
        advance_all(&crowd);
        OK(step_all(&crowd));
    }
    OK(sf_character_copy(crowd.hosts->character, host->character));
    BELOW((double)(allocations - before), 0);
    disperse(&crowd);
}
