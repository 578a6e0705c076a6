#include "crowd.h"

// Two full groups of lanes, and some over.
enum { COUNT = 37 };

static void cast_rays_by_id(void *level, const SfRay *rays, SfHit *hits, size_t count) {
    for (size_t index = 0; index < count; index++)
        BELOW(fabsf(from_host(((Level *)level)->style, rays[index].origin).x - (float)(rays[index].character - 1)),
              0.5f);
    cast_rays(level, rays, hits, count);
}

TEST(crowd_has_the_bits_of_single_steps_with_batches_or_without) {
    Crowd alone, direct, batched;
    gather(&alone, style, COUNT);
    gather(&direct, style, COUNT);
    gather(&batched, style, COUNT);
    batched.owner.world.cast_ray = NULL;
    batched.owner.world.cast_rays = cast_rays_by_id;
    for (int tick = 0; tick < 40; tick++) {
        advance_all(&direct);
        advance_all(&batched);
        OK(step_all(&direct));
        OK(step_all(&batched));
        for (int index = 0; index < COUNT; index++) {
            Host *host = &alone.hosts[index];
            SfReport report = sf_default_report();
            walk(host, 1);
            CHECK(same_bones(host->bones, direct.hosts[index].bones));
            CHECK(same_bones(host->bones, batched.hosts[index].bones));
            OK(sf_character_report(batched.hosts[index].character, &report));
            CHECK(report.follows_clip && report.event_count == host->report.event_count);
        }
    }
    // No ray is cast on a guess, only to be thrown away.
    CHECK(batched.owner.level.rays == direct.owner.level.rays);
    CHECK(batched.owner.level.batches > 0);
    disperse(&alone);
    disperse(&direct);
    disperse(&batched);
}

TEST(bad_member_is_named_and_spares_the_others) {
    Crowd crowd;
    Host stranger;
    SfReport report = sf_default_report();
    gather(&crowd, style, 3);
    start(&stranger, style);
    crowd.owner.world.cast_rays = style == FOREIGN ? cast_rays : NULL;
    advance_all(&crowd);
    crowd.members[2].character = crowd.hosts[0].character;
    FAILS(step_all(&crowd), SF_ERROR_BUSY, "in member 2");
    crowd.members[2].character = stranger.character;
    FAILS(step_all(&crowd), SF_ERROR_ARGUMENT, "another rig");
    FAILS(sf_character_copy(stranger.character, crowd.owner.character), SF_ERROR_ARGUMENT, "another rig");
    CHECK(crowd.owner.level.rays == 0);
    crowd.members[2].character = crowd.hosts[2].character;
    crowd.hosts[1].frame.dt = NAN;
    FAILS(step_all(&crowd), SF_ERROR_BAD_INPUT, "in member 1");
    for (int index = 0; index < 3; index++) {
        OK(sf_character_report(crowd.hosts[index].character, &report));
        CHECK(index == 1 ? report.result == SF_ERROR_BAD_INPUT : report.result == SF_OK && report.follows_clip);
    }
    OK(sf_crowd_step(crowd.handle, NULL, 0, &crowd.owner.world));
    finish(&stranger);
    disperse(&crowd);
}
