// Characters of one rig, each at its own place and phase on the stairs, and each with its index plus 1 as its id.
#pragma once
#include "host.h"

typedef struct Crowd {
    Host owner, *hosts;
    SfMember *members;
    SfCrowd *handle;
    size_t count;
} Crowd;

static inline void gather(Crowd *crowd, Style style, size_t count) {
    start(&crowd->owner, style);
    crowd->owner.level.rise = 0.17f;
    crowd->owner.level.wall_z = 5;
    crowd->hosts = (Host *)malloc(count * sizeof(Host));
    crowd->members = (SfMember *)malloc(count * sizeof(SfMember));
    crowd->count = count;
    OK(sf_crowd_create(crowd->owner.rig, &crowd->handle));
    for (size_t index = 0; index < count; index++) {
        Host *host = &crowd->hosts[index];
        join(host, &crowd->owner, index + 1);
        host->place = vec((float)index, 0, 4 * (float)index / (float)count);
        host->tick = 7 * (int)index;
        SfMember member = {sizeof member, host->character, &host->joints, &host->frame};
        crowd->members[index] = member;
    }
}

static inline void advance_all(Crowd *crowd) {
    for (size_t index = 0; index < crowd->count; index++)
        advance(&crowd->hosts[index]);
}

static inline SfResult step_all(Crowd *crowd) {
    return sf_crowd_step(crowd->handle, crowd->members, crowd->count, &crowd->owner.world);
}

static inline void disperse(Crowd *crowd) {
    for (size_t index = 0; index < crowd->count; index++)
        finish(&crowd->hosts[index]);
    finish(&crowd->owner);
    sf_crowd_destroy(crowd->handle);
    free(crowd->hosts);
    free(crowd->members);
}
