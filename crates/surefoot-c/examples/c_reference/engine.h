
#include <string.h>

static const SfSkin mannequin_skin = {
    .size = sizeof(SfSkin),
    .count = sizeof mannequin_positions / (3 * sizeof(float)),
    .positions = mannequin_positions,
    .joints = mannequin_indices,
    .weights = mannequin_weights,
    .joint_type = SF_NUMBER_UINT16,
};

static const SfClip mannequin_walk = {
    .size = sizeof(SfClip),
    .name = "walk",
    .tracks = mannequin_tracks,
    .track_count = sizeof mannequin_tracks / sizeof(SfTrack),
};

// A checksum of every pose that has been drawn.
static unsigned mannequin_drawn;

static inline void mannequin_rest(SfTransform *pose) { memcpy(pose, mannequin_bind, sizeof mannequin_bind); }

// Writes a frame of the walk, and gives its time.
static inline float mannequin_animate(int tick, SfTransform *pose) {
    memcpy(pose, mannequin_frames[tick % MANNEQUIN_FRAMES], sizeof mannequin_frames[0]);
    return (float)(tick % MANNEQUIN_FRAMES) * MANNEQUIN_DT;
}

// The same, for the frame that is nearest to a time.
static inline float mannequin_sample(float time, SfTransform *pose) {
    return mannequin_animate((int)(time / MANNEQUIN_DT + 0.5f), pose);
}

static inline void mannequin_draw(const SfTransform *pose) {
    for (size_t byte = 0; byte < MANNEQUIN_JOINTS * sizeof *pose; byte++)
        mannequin_drawn = (mannequin_drawn ^ ((const unsigned char *)pose)[byte]) * 16777619u;
}
