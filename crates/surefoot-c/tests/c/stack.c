// Job systems give their threads and fibers small stacks.
#define _POSIX_C_SOURCE 200809L
#include "host.h"
#include <pthread.h>

enum { LINKS = 129, STACK_BYTES = 256 * 1024 };

typedef struct Rope {
    Host host;
    SfTransform links[LINKS];
    SfGoal goal;
} Rope;

static void *solve_and_step(void *user) {
    Rope *rope = user;
    Host *host = &rope->host;
    SfReach reach = sf_default_reach();
    OK(sf_rig_solve_chain(host->rig, "rope", &rope->goal, 1, &host->joints, &reach));
    BELOW(reach.distance / host->conventions.units_per_metre, 0.05f);
    OK(sf_character_set_target(host->character, "chains.rope.target", &rope->goal));
    OK(sf_character_step(host->character, &host->joints, &host->frame, &host->world));
    return NULL;
}

static void solve_on_a_small_stack(Style style, const char *solver) {
    static Rope rope;
    static char texts[LINKS][16];
    const char *names[LINKS];
    int32_t parents[LINKS];
    for (int32_t link = 0; link < LINKS; link++) {
        snprintf(texts[link], sizeof texts[link], "link%d", link);
        names[link] = texts[link];
        parents[link] = link - 1;
        rope.links[link] = (SfTransform){to_host(style, vec(0, 0.01f, 0)), turn_about_up(style, 0), vec(1, 1, 1)};
    }
    SfChain chain = {sizeof chain, "rope", names[0], names[LINKS - 1]};
    Host *host = &rope.host;
    describe(host, style);
    host->joints = sf_joints_of(rope.links, LINKS);
    host->skeleton = (SfSkeleton){sizeof(SfSkeleton), &host->joints, names, 0, parents, 0};
    host->def.json = NULL;
    host->def.json_length = 0;
    host->def.chains = &chain;
    host->def.parameters = &solver;
    host->def.chain_count = host->def.parameter_count = 1;
    create(host);
    host->frame.clip_count = 0;
    rope.goal = goal_at(style, vec(0.5f, 0.9f, 0.2f));

    pthread_attr_t small;
    pthread_t thread;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, STACK_BYTES) == 0);
    CHECK(pthread_create(&thread, &small, solve_and_step, &rope) == 0 && pthread_join(thread, NULL) == 0);
    pthread_attr_destroy(&small);
    finish(host);
}

TEST(chain_of_129_joints_is_solved_on_a_stack_of_256_kb) {
    solve_on_a_small_stack(style, "chains.rope.solver=fabrik");
    solve_on_a_small_stack(style, "chains.rope.solver=ccd");
    solve_on_a_small_stack(style, "chains.rope.solver=bend");
}
