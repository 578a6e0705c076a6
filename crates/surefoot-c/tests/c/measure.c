// Steps the same crowd three ways, in turn in each frame, and prints the processor time and rays of each.
#include "crowd.h"
#include <time.h>

enum { COUNT = 1000, WARM_UP = 30, FRAMES = 120, WAYS = 3 };

int main(void) {
    const char *names[WAYS] = {"one at a time", "crowd, cast_ray", "crowd, cast_rays"};
    static Crowd crowds[WAYS];
    double ticks[WAYS] = {0};
    for (int way = 0; way < WAYS; way++) {
        gather(&crowds[way], FOREIGN, COUNT);
        crowds[way].owner.level.wall_z = 0;
    }
    crowds[2].owner.world.cast_rays = cast_rays;
    for (int frame = -WARM_UP; frame < FRAMES; frame++) {
        for (int way = 0; way < WAYS; way++) {
            Crowd *crowd = &crowds[way];
            Level *level = &crowd->owner.level;
            if (frame == 0)
                ticks[way] = (double)(level->rays = level->batches = level->batched_rays = 0);
            advance_all(crowd);
            clock_t started = clock();
            for (SfMember *member = crowd->members; way == 0 && member < crowd->members + COUNT; member++)
                OK(sf_character_step(member->character, member->joints, member->frame, &crowd->owner.world));
            if (way > 0)
                OK(step_all(crowd));
            ticks[way] += (double)(clock() - started);
        }
    }
    for (int way = 0; way < WAYS; way++) {
        const Level *level = &crowds[way].owner.level;
        printf("%-17s %.2f of the time; %.2f rays a character, in %.2f calls\n", names[way], ticks[way] / ticks[0],
               (double)level->rays / COUNT / FRAMES,
               (double)(level->rays - level->batched_rays + level->batches) / COUNT / FRAMES);
        disperse(&crowds[way]);
    }
    return 0;
}
