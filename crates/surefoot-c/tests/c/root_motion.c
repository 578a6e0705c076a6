// A clip with root motion, added to a rig and warped.
#include "host.h"

TEST(an_added_clip_is_warped_to_its_mark_and_left_in_place) {
    Host host;
    start(&host, style);
    const float times[] = {0, 1};
    const SfVec3 places[] = {vec(0, 0, 0), to_host(style, vec(0, 0, 1))};
    SfTrack track = {.size = sizeof track, .key_count = 2, .times = times, .values = places};
    track.joint = find(&host, "root");
    SfClip clip = {.size = sizeof clip, .name = "glide", .tracks = &track, .track_count = 1};
    OK(sf_rig_add_clip(host.rig, &clip, &host.playing.clip));

    SfWarp warp = sf_default_warp();
    warp.clip = host.playing.clip;
    warp.target = to_host(style, vec(0.5f, 0.2f, 1.1f));
    OK(sf_character_set_warp(host.character, &warp));
    host.frame.clip_count = 1;
    for (int tick = 1; tick <= 60; tick++) {
        OK(sf_character_restore(host.character, &host.joints));
        host.playing.time = (float)tick / 60;
        host.bones[track.joint].translation = to_host(style, vec(0, 0, host.playing.time));
        OK(sf_character_take_root_motion(host.character, &host.joints, &host.frame, &host.frame.root));
        BELOW(distance(from_host(style, host.bones[track.joint].translation), vec(0, 0, 0)), 1e-4f);
        OK(sf_character_step(host.character, &host.joints, &host.frame, &host.world));
    }
    BELOW(distance(from_host(style, host.frame.root.translation), vec(0.5f, 0.2f, 1.1f)), 1e-3f);
    SfWarpStatus status;
    OK(sf_character_warp_status(host.character, &status));
    CHECK(status == SF_WARP_ARRIVED);
    warp.clip = 99;
    CHECK(sf_character_set_warp(host.character, &warp) != SF_OK);
    OK(sf_character_set_warp(host.character, NULL));
    finish(&host);
}
