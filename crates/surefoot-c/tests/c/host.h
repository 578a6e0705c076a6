// A small engine for the tests. Tests speak in glTF's axes and metres, and a host converts by its own arithmetic.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <surefoot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { JOINTS = 52, TREAD = 7, WALL = 8, PLATFORM = 9 };

// A foreign host is left-handed, Z up and in centimetres. It has W first, and children before their parents.
typedef enum Style { NATIVE, FOREIGN } Style;

// The ground, a wall and a platform. Whatever is 0 is not there.
typedef struct Level {
    Style style;
    SfVec3 origin;
    float rise, slope, overhang, wall_z;
    uint64_t capsule_of;
    bool is_gone, is_platform;
    float platform_turn;
    size_t rays, batches, batched_rays;
} Level;

typedef struct Bone {
    SfQuat rotation;
    const char *name;
    SfVec3 scale;
    int32_t parent;
    SfVec3 translation;
} Bone;

// It points into itself, so it cannot be copied.
typedef struct Host {
    Style style;
    Bone bones[JOINTS];
    SfJoints joints;
    SfConventions conventions;
    SfSkeleton skeleton;
    SfRigDef def;
    SfRig *rig;
    SfCharacter *character;
    SfPlaying playing;
    SfFrame frame;
    SfReport report;
    Level level;
    SfWorld world;
    SfVec3 place;
    int tick;
} Host;

SfVec3 vec(float x, float y, float z);
SfVec3 plus(SfVec3 a, SfVec3 b, float share_of_b);
float distance(SfVec3 a, SfVec3 b);
SfVec3 to_host(Style style, SfVec3 point);
SfVec3 from_host(Style style, SfVec3 point);
SfQuat turn_about_up(Style style, float angle);
SfTransform transform_to_host(Style style, SfTransform transform);
int32_t joint_of(Style style, int32_t mannequin_joint);
int32_t find(const Host *host, const char *name);
SfGoal goal_at(Style style, SfVec3 point);
SfValue text_value(const char *text);
// The contents of a file that Rust wrote. They last until the next call.
const char *contents(const char *name, size_t *length);

// Fills in a host at rest, and a definition from the rig file. `start` also makes the rig and the character.
void describe(Host *host, Style style);
void create(Host *host);
void start(Host *host, Style style);
// Another character of the same rig.
void join(Host *host, const Host *first, uint64_t id);
void finish(Host *host);

// `advance` moves and animates a host for one frame of its walk, and `walk` steps it too.
void advance(Host *host);
void step(Host *host);
void walk(Host *host, int frames);
void stand(Host *host, int frames);
float ground(const Level *level, float z);
void cast_rays(void *level, const SfRay *rays, SfHit *hits, size_t count);
// A point of a joint's own space, in the world.
SfVec3 locate_point(const Host *host, const char *joint, SfVec3 point);
SfVec3 locate(const Host *host, const char *joint);
bool same_bones(const Bone *a, const Bone *b);

typedef void Test(Style style);
void add_test(const char *name, Test *test);
void fail(const char *file, int line, const char *what, double value);

// Each test runs once for each style.
#define TEST(name)                                                                                                     \
    static Test name;                                                                                                  \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }                               \
    static void name(Style style)
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, 0))
#define BELOW(value, limit) ((value) <= (limit) ? (void)0 : fail(__FILE__, __LINE__, #value " <= " #limit, (value)))
#define OK(call) CHECK((call) == SF_OK)
#define FAILS(call, code, words) CHECK((call) == (code) && strstr(sf_last_error(), words))

#ifdef __cplusplus
}
#endif
