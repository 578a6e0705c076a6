// One character's clip on another.
#include "host.h"

// Lowers the hips, which takes the feet through the floor.
static void sink(void *user, float time, SfTransform *joints) {
    const Host *host = user;
    SfVec3 *hips = &joints[find(host, "hips")].translation;
    *hips = plus(*hips, to_host(host->style, vec(0, -0.05f, 0.1f * time)), 1);
}

TEST(clip_of_a_host_with_other_axes_arrives_with_its_feet_still_and_on_the_floor) {
    Host host, source;
    SfRetargeted *retargeted;
    SfClip given = sf_default_clip(), clip = sf_default_clip();
    SfVec3 feet[2];
    start(&host, style);
    start(&source, style == NATIVE ? FOREIGN : NATIVE);
    float ankle = locate(&host, "leftFoot").y;
    given.name = "sink", given.sample = sink, given.user = &source, given.duration = 0.5f;
    FAILS(sf_retargeted_create(host.rig, NULL, &given, &retargeted), SF_ERROR_NULL, "source");
    OK(sf_retargeted_create(host.rig, source.rig, &given, &retargeted));
    OK(sf_retargeted_clip(retargeted, &clip));
    CHECK(strcmp(clip.name, "sink") == 0 && clip.duration == 0.5f);
    for (size_t end = 0; end < 2; end++) {
        for (const SfTrack *track = clip.tracks; track < clip.tracks + clip.track_count; track++) {
            size_t key = end * (track->key_count - 1);
            if (track->property == SF_PROPERTY_ROTATION)
                host.bones[track->joint].rotation = ((const SfQuat *)track->values)[key];
            else
                host.bones[track->joint].translation = ((const SfVec3 *)track->values)[key];
        }
        feet[end] = locate(&host, "leftFoot");
    }
    BELOW(distance(feet[0], feet[1]), 0.005f);
    BELOW(fabsf(feet[1].y - ankle), 0.005f);
    sf_retargeted_destroy(retargeted);
    finish(&source);
    finish(&host);
}
