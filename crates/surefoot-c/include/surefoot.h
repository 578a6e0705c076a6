// Surefoot: inverse kinematics for game characters. MIT or Apache-2.0. `cargo xtask header-c` generates this file.
//
// - A pointer is null, or points to what its type and count say. It is used only until the call returns. A null one is
//   an error, unless its comment gives it a meaning or its count is 0. Destroying null does nothing.
// - Start each struct that has a `size` from its `sf_default_` function, at the end of this file. That goes for those
//   that the library fills, too. Such structs can grow; the few that have no `size` never will. Every field starts at
//   zero, unless its comment gives a default.
// - An enum's values keep their numbers, and later releases may add more. Pass over those that you do not know.
// - Lengths and axes are the host's own, as `SfConventions` declares. Angles are in radians, and times in seconds.
//   Model space is that of the joints with no parent, and a frame's `root` takes it to world space.
// - A `count` is the number of items in the array beside it. A `stride` is the bytes between items; 0 means packed.
// - A function that fills an array also says how much there is. If that is too much, it gives SF_ERROR_LENGTH. To ask
//   only how much, pass a null array and a capacity of 0.
// - Strings are UTF-8. Those that the library gives last until their rig, and all that was made from it, is destroyed.
// - A call that fails changes no handle and no joints. `sf_crowd_step` states the one exception.
// - Handles can be destroyed in any order, but not while a call is using them.
// - Declare a callback with `SF_CALL`. It must return: no exception or longjmp may leave it.

#ifndef SUREFOOT_H
#define SUREFOOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SF_VERSION "0.2.0"

// No joint, or no clip.
#define SF_NONE (-1)

// Define SF_SHARED to use the shared library. The CMake target does.
#ifndef SF_API
#if defined(_WIN32) && defined(SF_SHARED)
#define SF_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SF_API __attribute__((visibility("default")))
#else
#define SF_API
#endif
#endif

// The calling convention of every function and callback, whatever the host's default is, as with MSVC's /Gv or /Gz.
#ifdef _WIN32
#define SF_CALL __cdecl
#else
#define SF_CALL
#endif

// What came of a call. After any but `SF_OK`, `sf_last_error` says more. Later releases may add codes.
enum SfResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It worked.
    SF_OK = 0,
    // A pointer that is needed is null.
    SF_ERROR_NULL = 1,
    // A struct's `size` is wrong.
    SF_ERROR_SIZE = 2,
    // A count, a stride or a capacity is wrong.
    SF_ERROR_LENGTH = 3,
    // An index, an enum or a string is not one that the call takes, or two handles do not belong together.
    SF_ERROR_ARGUMENT = 4,
    // The handle is in use by another call. See its threading rule.
    SF_ERROR_BUSY = 5,
    // A number is not finite, or cannot be used. The joints and the state are as they were.
    SF_ERROR_BAD_INPUT = 6,
    // The joints, or their rest pose.
    SF_ERROR_SKELETON = 7,
    // A name matches no joint, or more than one.
    SF_ERROR_UNKNOWN_JOINT = 8,
    // A clip's keys or name.
    SF_ERROR_CLIP = 9,
    // Joints do not form the chain that a solver needs.
    SF_ERROR_CHAIN = 10,
    // The character lacks a part that the call needs.
    SF_ERROR_MISSING_PART = 11,
    // A parameter's name or value.
    SF_ERROR_SETTING = 12,
    // The points of a skin.
    SF_ERROR_MESH = 13,
    // The text of a file, or the bytes of a saved state.
    SF_ERROR_FORMAT = 14,
    // A fault in Surefoot. The handles of the call can still be destroyed.
    SF_ERROR_INTERNAL = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfResult SfResult;
#else
typedef uint32_t SfResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One of the host's axes.
enum SfAxis
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // As the field says.
    SF_AXIS_DEFAULT = 0,
    SF_AXIS_X = 1,
    SF_AXIS_Y = 2,
    SF_AXIS_Z = 3,
    SF_AXIS_NEGATIVE_X = 4,
    SF_AXIS_NEGATIVE_Y = 5,
    SF_AXIS_NEGATIVE_Z = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfAxis SfAxis;
#else
typedef uint32_t SfAxis;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a skin's joint indices or weights.
enum SfNumberType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    SF_NUMBER_FLOAT = 0,
    SF_NUMBER_UINT8 = 1,
    SF_NUMBER_UINT16 = 2,
    SF_NUMBER_UINT32 = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfNumberType SfNumberType;
#else
typedef uint32_t SfNumberType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a track animates.
enum SfProperty
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Three floats a value.
    SF_PROPERTY_TRANSLATION = 0,
    // Four floats a value.
    SF_PROPERTY_ROTATION = 1,
    // Three floats a value.
    SF_PROPERTY_SCALE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfProperty SfProperty;
#else
typedef uint32_t SfProperty;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a track passes from one key to the next.
enum SfInterpolation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // A straight line, or an even turn.
    SF_INTERPOLATION_LINEAR = 0,
    // Holds each key until the next.
    SF_INTERPOLATION_STEP = 1,
    // As in glTF, each key has three values: the slope in, the value and the slope out.
    SF_INTERPOLATION_CUBIC = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfInterpolation SfInterpolation;
#else
typedef uint32_t SfInterpolation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which field of an `SfValue` counts.
enum SfValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // No target, or no choice made.
    SF_VALUE_NONE = 0,
    // `number`: a weight, a length, an angle in radians or a time in seconds.
    SF_VALUE_NUMBER = 1,
    // `number`: a count or a mask.
    SF_VALUE_WHOLE = 2,
    // `number`: 0 or 1.
    SF_VALUE_FLAG = 3,
    // `vector`: a point or a direction.
    SF_VALUE_VECTOR = 4,
    // `rotation`.
    SF_VALUE_ROTATION = 5,
    // `text`: a joint's name or a choice. Any parameter can be set as a person types it: "70deg", "1,2,3", "none".
    SF_VALUE_TEXT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfValueKind SfValueKind;
#else
typedef uint32_t SfValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whose a parameter is.
enum SfScope
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Each character has its own. The rig has the value that a new one starts with.
    SF_SCOPE_CHARACTER = 0,
    // All of a rig's characters share it.
    SF_SCOPE_RIG = 1,
    // It steers the measuring, so only `SfRigDef` can set it.
    SF_SCOPE_BUILD = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfScope SfScope;
#else
typedef uint32_t SfScope;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a hand's fingers close round, each until it touches. It touches the middle of the palm.
enum SfGrip
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing.
    SF_GRIP_NONE = 0,
    // A handle that lies across the palm.
    SF_GRIP_BAR = 1,
    // A ball.
    SF_GRIP_BALL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfGrip SfGrip;
#else
typedef uint32_t SfGrip;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Whether a tip is on its target, and if not, why.
enum SfReachStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // Nothing was solved: it has no target, or no weight.
    SF_REACH_IDLE = 0,
    // The tip is within the tolerance.
    SF_REACH_REACHED = 1,
    // The bones cannot stretch or fold far enough.
    SF_REACH_OUT_OF_REACH = 2,
    // The bones could reach, but a limit, a weight or soft reach held them back.
    SF_REACH_HELD_BACK = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfReachStatus SfReachStatus;
#else
typedef uint32_t SfReachStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a ray is looking for.
enum SfPurpose
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of the others.
    SF_PURPOSE_OTHER = 0,
    // Ground for a foot.
    SF_PURPOSE_FOOT = 1,
    // A wall for a hand.
    SF_PURPOSE_HAND = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfPurpose SfPurpose;
#else
typedef uint32_t SfPurpose;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a debug line shows.
enum SfLineKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of the others.
    SF_LINE_OTHER = 0,
    // A ray, as far as it went.
    SF_LINE_RAY = 1,
    // The normal where a ray hit.
    SF_LINE_HIT = 2,
    // The outline of a sole, where it is.
    SF_LINE_SOLE = 3,
    // The outline of a sole, where it will land.
    SF_LINE_FOOTHOLD = 4,
    // The path of a foot to its foothold.
    SF_LINE_SWING = 5,
    // The ground that has been traced ahead of a foot.
    SF_LINE_GROUND = 6,
    // A cross on a target.
    SF_LINE_TARGET = 7,
    // The line of sight.
    SF_LINE_SIGHT = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfLineKind SfLineKind;
#else
typedef uint32_t SfLineKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event tells of. Ignore kinds that you do not know.
enum SfEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // None of the others.
    SF_EVENT_OTHER = 0,
    // A foot has landed.
    SF_EVENT_FOOT_PLANTED = 1,
    // A foot has left the ground.
    SF_EVENT_FOOT_LIFTED = 2,
    // A hand has arrived on a wall.
    SF_EVENT_HAND_TOUCHED = 3,
    // A hand has left its wall.
    SF_EVENT_HAND_RELEASED = 4,
    // A hand has arrived on the object of its interaction.
    SF_EVENT_HAND_ARRIVED = 5,
    // A hand has been told to let go of the object that it held.
    SF_EVENT_HAND_LET_GO = 6,
    // A hand's object is out of reach, and its interaction is over.
    SF_EVENT_HAND_LOST_REACH = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfEventKind SfEventKind;
#else
typedef uint32_t SfEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a warp is going.
enum SfWarpStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // There is none, or its span has not begun.
    SF_WARP_NONE = 0,
    // The target can be reached.
    SF_WARP_UNDER_WAY = 1,
    // Its span has ended on the target.
    SF_WARP_ARRIVED = 2,
    // The clip cannot be stretched so far, or its span has ended short of the target.
    SF_WARP_TOO_FAR = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SfWarpStatus SfWarpStatus;
#else
typedef uint32_t SfWarpStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What one character remembers between frames, with its own weights and targets, and the report of its last step.
//
// Threads: one at a time, whichever it is. Different characters can be stepped at once.
typedef struct SfCharacter SfCharacter;

// The memory in which characters of one rig are stepped together. It remembers nothing between frames.
//
// Threads: one at a time. Give each thread a crowd of its own, and a part of the characters.
typedef struct SfCrowd SfCrowd;

// The built-in hand shapes, and those of a file. Wherever one is taken, null means the built-in ones alone.
//
// Threads: any number at once.
typedef struct SfHandShapes SfHandShapes;

// A timed list of poses with boxes, ready to play on one rig.
//
// Threads: any number at once.
typedef struct SfMove SfMove;

// A pose in the character's own axes and in leg lengths, whatever the host's conventions. It fits any humanoid.
//
// Threads: any number at once where it is const; otherwise one, with no readers.
typedef struct SfPose SfPose;

// One humanoid being posed. Pinned hands and feet stay where they are through every edit. Points and turns are in
// model space. A part goes by its VRM name, and a limb by a name such as "leftArm" or by any of its parts.
//
// Threads: one at a time.
typedef struct SfPoser SfPoser;

// The keys of a clip that has been moved to another character.
//
// Threads: any number at once.
typedef struct SfRetargeted SfRetargeted;

// Everything measured and chosen for one kind of character.
//
// Threads: any number may use it at once, as may its characters. `sf_rig_set` and `sf_rig_add_clip` need them all to be idle.
typedef struct SfRig SfRig;

// How the host measures space. Every number that passes to or from a rig and its characters is in these terms.
// Files are always in glTF's, which are the defaults, so one rig file serves every host.
typedef struct SfConventions {
    size_t size;
    // Default: +Y.
    SfAxis up;
    // The axis that glTF's +Z, a model's front, becomes on import. Default: +Z; or if up is +Z, then +Y for a
    // left-handed host and -Y for a right-handed one.
    SfAxis forward;
    // Default 1. It is 100 for centimetres.
    float units_per_metre;
    // Default false.
    bool is_left_handed;
    // Whether a quaternion is W, X, Y, Z. Default false, for X, Y, Z, W.
    bool is_w_first;
} SfConventions;

// A view of the host's own arrays: one transform for each joint, relative to its parent, in the skeleton's order.
// A stride is the bytes from one joint's value to the next; 0 means packed. Nothing needs aligning.
typedef struct SfJoints {
    size_t size;
    // As many as the skeleton has.
    size_t count;
    // Three floats each.
    void *translations;
    size_t translation_stride;
    // Four floats each.
    void *rotations;
    size_t rotation_stride;
    // Three floats each. If it is null, each joint has its rest scale, and at rest that is 1.
    void *scales;
    size_t scale_stride;
} SfJoints;

// The host's joints, in any order. Every joint index in this header is in that order.
typedef struct SfSkeleton {
    size_t size;
    // The pose in which the skin was bound, or any pose if the skins have `inverse_binds`. It is only read, and its
    // count is the number of joints.
    const struct SfJoints *rest;
    // Each joint's name, or null for one that has none.
    const char *const *names;
    // In bytes; 0 means packed.
    size_t name_stride;
    // Each joint's parent, or a negative number for one that has none.
    const int32_t *parents;
    // In bytes; 0 means packed.
    size_t parent_stride;
} SfSkeleton;

// The vertices of one mesh. A stride is in bytes; 0 means packed.
typedef struct SfSkin {
    size_t size;
    // How many vertices there are.
    size_t count;
    // Three floats each, in model space with the skeleton at rest. With `inverse_binds`, in the space that those take.
    const void *positions;
    size_t position_stride;
    // Four indices each. One whose weight is 0 may hold anything.
    const void *joints;
    size_t joint_stride;
    // Four weights each, with any sum.
    const void *weights;
    size_t weight_stride;
    // The skeleton's joint for each index. With none, the indices are the skeleton's own.
    const int32_t *palette;
    size_t palette_count;
    // Default `SF_NUMBER_UINT16`.
    SfNumberType joint_type;
    // Default `SF_NUMBER_FLOAT`.
    SfNumberType weight_type;
    // For each entry of the palette, or with none for each joint, the matrix that takes a vertex to that joint's
    // space: 16 floats, with the translation at 12 to 14. With them, the skeleton may be given in any pose, and
    // rests as the skins were bound. May be null.
    const void *inverse_binds;
    size_t inverse_bind_stride;
    // If `has_holder`, the joint that the mesh hangs from, since some exporters store vertices in its space.
    int32_t holder;
    // Whether `holder` counts.
    bool has_holder;
} SfSkin;

// The keys of one property of one joint, relative to its parent.
typedef struct SfTrack {
    size_t size;
    size_t key_count;
    // In seconds, in order.
    const float *times;
    // Floats, as `property` says, relative to the joint's parent.
    const void *values;
    // In bytes; 0 means packed.
    size_t value_stride;
    // Its index in the skeleton.
    int32_t joint;
    // Default: translation.
    SfProperty property;
    // Default: linear.
    SfInterpolation interpolation;
} SfTrack;

// A point, a direction or a scale.
typedef struct SfVec3 {
    float x;
    float y;
    float z;
} SfVec3;

// A quaternion, in the order that `SfConventions` declares.
typedef struct SfQuat {
    float v[4];
} SfQuat;

// A scale, then a rotation, then a translation. A rotation of four zeros is no rotation.
typedef struct SfTransform {
    // Applied last.
    struct SfVec3 translation;
    // Applied second.
    struct SfQuat rotation;
    // Applied first. Negative coordinates mirror.
    struct SfVec3 scale;
} SfTransform;

// Writes the clip at `time` seconds into `joints`, which hold the rest pose, in the skeleton's order.
typedef void (SF_CALL *SfSampleFn)(void *user, float time, struct SfTransform *joints);

// A clip, as it comes. Give either its tracks or a function that samples it.
typedef struct SfClip {
    size_t size;
    // What a rig file calls it.
    const char *name;
    // Its keys. Joints that have no track stay at rest.
    const struct SfTrack *tracks;
    size_t track_count;
    // Called 60 times for each second of the clip, from 0 to `duration`, and only within the call that is given it.
    SfSampleFn sample;
    // Passed to `sample`.
    void *user;
    // In seconds, up to 600. Only `sample` needs it.
    float duration;
} SfClip;

// A line of joints that reaches for a target. Its other settings are the parameters `chains.NAME.*`.
typedef struct SfChain {
    size_t size;
    // As its parameters have it.
    const char *name;
    // The name of its root joint.
    const char *from;
    // The name of its tip joint.
    const char *to;
} SfChain;

// What is known about one kind of character. Only the skeleton is needed. Whatever is not given is measured.
typedef struct SfRigDef {
    size_t size;
    // Null for glTF's.
    const struct SfConventions *conventions;
    // The joints and their rest pose.
    const struct SfSkeleton *skeleton;
    // The meshes that soles, palms and boxes are fitted to. Without them, those are estimated from the joints.
    const struct SfSkin *skins;
    size_t skin_count;
    // The clips whose steps are to be found. With none, the rig has those of the rig file.
    const struct SfClip *clips;
    size_t clip_count;
    // The contents of a rig file, and their length in bytes.
    const void *json;
    size_t json_length;
    // Added to those of the rig file.
    const struct SfChain *chains;
    size_t chain_count;
    // Parameters of any scope, each as "name=value" in the host's terms. They are applied last.
    const char *const *parameters;
    size_t parameter_count;
} SfRigDef;

// What a rig found.
typedef struct SfRigInfo {
    size_t size;
    size_t leg_count;
    size_t clip_count;
    size_t parameter_count;
    // What the rig cannot do well for this character, one to a line, or "".
    const char *warnings;
    // The way that the character faces at rest, in model space.
    struct SfVec3 facing;
    // The mean length from hip to ankle. With no legs, it is the size of the skeleton.
    float leg_length;
    // Whether its joints play the parts of a person, as posing needs.
    bool is_humanoid;
} SfRigInfo;

// One of a rig's clips.
typedef struct SfClipInfo {
    size_t size;
    // May be "".
    const char *name;
    // The velocity at which it travels without sliding, in model space. It is zero for a clip that is no cycle.
    struct SfVec3 velocity;
} SfClipInfo;

// A weight, a target or a setting, described for an editor or a script.
typedef struct SfParameter {
    size_t size;
    // Such as "gaze.weight".
    const char *name;
    // A line that says what it does.
    const char *help;
    // Such as "radians" or "leg lengths", or "".
    const char *unit;
    // The words that a choice takes, with commas between, or "".
    const char *choices;
    // What resets it, as text.
    const char *default_text;
    // The least and the greatest value of a number. They are infinite if it has no limits.
    double range[2];
    // The kind of value that reading it gives.
    SfValueKind kind;
    // Whether it belongs to the rig or to one character.
    SfScope scope;
    // Whether it takes `SF_VALUE_NONE`.
    bool is_optional;
} SfParameter;

// What a parameter holds.
typedef struct SfValue {
    size_t size;
    // A joint's name, a choice, or any value as a person types it.
    const char *text;
    // In the parameter's unit.
    double number;
    // In the space that the parameter's help names.
    struct SfVec3 vector;
    // An orientation.
    struct SfQuat rotation;
    // Which of those counts. Default: none.
    SfValueKind kind;
} SfValue;

// A target for the gaze, a weapon, a hand, a chain or full-body reach.
typedef struct SfGoal {
    size_t size;
    // For a hand, the middle of the palm's skin.
    struct SfVec3 position;
    // Default: four zeros, for as animated. With the identity, a hand's fingers point along `SfConventions.up` and
    // its palm faces along `SfConventions.forward`, whatever its bones' axes.
    struct SfQuat orientation;
    // If `has_pole`, a point that the elbow or the chain bends towards.
    struct SfVec3 pole;
    // The character's own joint in whose space the rest are, as it is in the same step. Default `SF_NONE`, for
    // world space.
    int32_t joint;
    // Whether `pole` counts.
    bool has_pole;
    // Whether a hand opens its fingers. Default false, for as animated.
    bool open_hand;
    // Of the `grip`, in world space.
    float grip_radius;
    // What a hand closes its fingers round once it is there.
    SfGrip grip;
} SfGoal;

// How near a tip came to its target, measured on the final pose.
typedef struct SfReach {
    size_t size;
    // From the tip to the target, in model space.
    float distance;
    // Whether it is on the target, and if not, why.
    SfReachStatus status;
} SfReach;

// Sends a hand, or both, to an object. The head looks first. The palm travels on an arc, with the body's help if the
// arm is too short, and the fingers then close on the goal's grip.
typedef struct SfInteraction {
    size_t size;
    // The goal for the left palm, and for the right. One may be null.
    const struct SfGoal *goals[2];
    // The seconds until it arrives; or with a `clip`, that clip's time on arrival. Default 1.
    float time;
    // Default `SF_NONE`.
    int32_t clip;
    // Whether the hands take the object with them on arrival, in place of following it.
    bool carries;
    // Whether the gaze goes to the object until the hand arrives. Default true.
    bool looks;
} SfInteraction;

// A hit or a recoil, which moves the body and springs back.
typedef struct SfImpulse {
    size_t size;
    // The part that is hit, such as "chest". Null is a recoil of the weapon.
    const char *part;
    // About how far the part moves at its peak, in world space.
    struct SfVec3 shift;
    // How it turns at its peak, about the world's axes. Default: four zeros, for no turn.
    struct SfQuat turn;
    // For a recoil, the radians by which the barrel rises.
    float recoil;
    // The seconds until it is gone. Default 0, for 0.6, or for a recoil 0.3.
    float duration;
} SfImpulse;

// One of the clips that made a frame's pose.
typedef struct SfPlaying {
    // Its index in the rig, or `SF_NONE` for a clip that the rig does not know.
    int32_t clip;
    // Seconds after its first key. It loops.
    float time;
    // Its share of the blend.
    float weight;
} SfPlaying;

// What the host knows about one character in one frame. Only `root` and `dt` are needed.
typedef struct SfFrame {
    size_t size;
    // The clips that made the pose. With none, the steps are learnt from the poses as they arrive.
    const struct SfPlaying *clips;
    size_t clip_count;
    // The host's own contact curves, one for each leg. A foot bears weight at 0.5 and above.
    const float *contacts;
    size_t contact_count;
    // From model space to world space. Default: the identity.
    struct SfTransform root;
    // Seconds since the last step. 0 is a pause.
    float dt;
    // If `has_velocity`, the root's velocity over the surface that it stands on, in world space. Otherwise it is
    // measured from the root, which lags by about a tenth of a second.
    struct SfVec3 velocity;
    // Whether `velocity` counts.
    bool has_velocity;
    // Whether the character is jumping or falling, so that its feet let go.
    bool is_airborne;
} SfFrame;

// A question for the world, in world space.
typedef struct SfRay {
    size_t size;
    // The id of the character that asks. Skip its collider.
    uint64_t character;
    // Where it starts.
    struct SfVec3 origin;
    // Of length 1.
    struct SfVec3 direction;
    // How far it goes.
    float length;
    // The collision layers to look in: `feet.mask` or `hands.mask`. Default: all.
    uint32_t mask;
    // Whether it looks for ground or for a wall.
    SfPurpose purpose;
} SfRay;

// The nearest surface along a ray. It arrives as a miss, with every field but `size` at zero.
typedef struct SfHit {
    size_t size;
    // The host's id for what was hit. It comes back in events, and in `SfWorld.surface_transform`.
    uint64_t surface;
    // Of length 1, in world space. It may point out of either side.
    struct SfVec3 normal;
    // From the ray's origin. 0 is a miss.
    float distance;
} SfHit;

// Fills `hit`, or leaves it alone if the ray meets nothing.
typedef void (SF_CALL *SfCastRayFn)(void *user, const struct SfRay *ray, struct SfHit *hit);

// Answers each of `rays` in the same place of `hits`.
typedef void (SF_CALL *SfCastRaysFn)(void *user, const struct SfRay *rays, struct SfHit *hits, size_t count);

// If `surface` can move, says where it is now in world space and returns true. `transform` arrives as the identity.
typedef bool (SF_CALL *SfSurfaceTransformFn)(void *user, uint64_t surface, struct SfTransform *transform);

// The host's level. It needs `cast_ray`, `cast_rays` or both. They are called on the thread that steps.
typedef struct SfWorld {
    size_t size;
    // Passed to each function.
    void *user;
    // Answers one ray.
    SfCastRayFn cast_ray;
    // Answers the rays that one character asks together, such as those under a sole or of a hand's arc.
    SfCastRaysFn cast_rays;
    // With it, whatever is planted on a moving surface travels with that surface.
    SfSurfaceTransformFn surface_transform;
} SfWorld;

// Draws a line, in world space.
typedef void (SF_CALL *SfDrawLineFn)(void *user, SfLineKind kind, struct SfVec3 from, struct SfVec3 to);

// One character's part in a crowd's step: what `sf_character_step` takes.
typedef struct SfMember {
    size_t size;
    // One of the crowd's rig.
    struct SfCharacter *character;
    // Its animated pose, which is adjusted in place.
    const struct SfJoints *joints;
    // Its root, `dt` and clips.
    const struct SfFrame *frame;
} SfMember;

// What a character's last step did, and what its feet found ahead.
typedef struct SfReport {
    size_t size;
    // How many `sf_character_event` can give.
    size_t event_count;
    // One bit for each leg whose foot is locked to the ground, from the lowest.
    uint64_t planted;
    // What the step came to, for this character.
    SfResult result;
    // How many rays it used.
    uint32_t rays;
    // The angle at which the ground climbs over the coming step, in radians; negative downhill.
    float slope;
    // The height of the stairs in the coming step; negative going down, and 0 on smooth ground.
    float rise;
    // The smoothed height of the ground that carries the body. A camera that follows it does not jump.
    float support_height;
    // The angle between the gaze and its target, in radians; or -1 if it has none, or has given it up.
    float gaze_error;
    // Whether the steps came from one of the rig's clips, and not from live mode.
    bool follows_clip;
    // Whether the left hand, and the right, is on a wall.
    bool is_touching[2];
} SfReport;

// Something that happened in a step, for a sound or a puff of dust.
typedef struct SfEvent {
    size_t size;
    // The leg; or for a hand, 0 on the left and 1 on the right.
    size_t limb;
    // The id that the world gave in its hit.
    uint64_t surface;
    // On the surface, in world space. For an interaction it is the palm.
    struct SfVec3 position;
    // Out of the surface.
    struct SfVec3 normal;
    // What happened.
    SfEventKind kind;
} SfEvent;

// Where a clip that travels is to arrive.
typedef struct SfWarp {
    size_t size;
    // Its index in the rig.
    int32_t clip;
    // In world space.
    struct SfVec3 target;
    // The direction to face by then, in world space. Default: it turns by as much as its way is turned.
    struct SfVec3 facing;
    // The span that is bent, in seconds from the clip's first key. Default: all of it.
    float from;
    float to;
    // By what share of its own length the path may be lengthened. Default 0.5.
    float most_stretch;
    // The joint that arrives. Default: `SF_NONE`, for the root.
    int32_t joint;
    // Whether the target's height is left to a controller that follows the ground.
    bool ignores_height;
} SfWarp;

// A box at any angle.
typedef struct SfBox {
    // Its part's VRM name, or the name that its move gives it. It is never read.
    const char *name;
    // Its middle, in the space that the call names.
    struct SfVec3 center;
    // From its own axes to that space's.
    struct SfQuat rotation;
    // From its middle to its faces, along its own axes.
    struct SfVec3 half_size;
} SfBox;

// What a move is made from.
typedef struct SfMoveDef {
    size_t size;
    // The contents of a move file, and their length in bytes.
    const void *json;
    size_t json_length;
    // The hand shapes that its poses can name. Null for the built-in ones.
    const struct SfHandShapes *shapes;
    // Whether left and right are exchanged. Default false.
    bool is_mirrored;
} SfMoveDef;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest failed call failed, or "". It lasts until another call fails on this thread.
SF_API const char *SF_CALL sf_last_error(void);

// The library's release, in the form of `SF_VERSION`.
SF_API const char *SF_CALL sf_version(void);

// Measures a character. It keeps no pointer from `def`.
SF_API SfResult SF_CALL sf_rig_create(const struct SfRigDef *def, struct SfRig **rig);

// Finds the steps and the root motion of one more clip, and writes its index to `index`.
SF_API SfResult SF_CALL sf_rig_add_clip(const struct SfRig *rig, const struct SfClip *clip, int32_t *index);

// Characters, crowds, moves and posers that were made from it go on working.
SF_API void SF_CALL sf_rig_destroy(struct SfRig *rig);

// Fills `info`. Read its warnings whenever you bring in a new character.
SF_API SfResult SF_CALL sf_rig_info(const struct SfRig *rig, struct SfRigInfo *info);

// The index by which a frame names the first clip of this name.
SF_API SfResult SF_CALL sf_rig_find_clip(const struct SfRig *rig, const char *name, int32_t *clip);

// Fills `info` for the clip of this index.
SF_API SfResult SF_CALL sf_rig_clip(const struct SfRig *rig, int32_t clip, struct SfClipInfo *info);

// A joint by its name or path. Namespaces, punctuation and case are ignored if nothing matches exactly.
SF_API SfResult SF_CALL sf_rig_find_joint(const struct SfRig *rig, const char *name, int32_t *joint);

// The joint that plays a part, by its VRM name, such as "leftHand".
SF_API SfResult SF_CALL sf_rig_find_part(const struct SfRig *rig, const char *part, int32_t *joint);

// The last joint of a leg. A humanoid's left leg is 0. With no legs, the error says how to name them.
SF_API SfResult SF_CALL sf_rig_find_foot(const struct SfRig *rig, size_t leg, int32_t *joint);

// Fills `buffer` with a rig file that has every setting and measurement. `length` counts its closing zero.
SF_API SfResult SF_CALL sf_rig_to_json(const struct SfRig *rig, char *buffer, size_t capacity, size_t *length);

// Makes a character whose rays carry `id`, so that the world can skip its collider.
SF_API SfResult SF_CALL sf_character_create(const struct SfRig *rig, uint64_t id, struct SfCharacter **character);

// Frees a character.
SF_API void SF_CALL sf_character_destroy(struct SfCharacter *character);

// Makes the next step start afresh, with no blend. A move of more than about a leg's length does so by itself.
SF_API SfResult SF_CALL sf_character_teleport(struct SfCharacter *character);

// Ends every fade, so that the next step has each weight as it was set.
SF_API SfResult SF_CALL sf_character_finish_fades(struct SfCharacter *character);

// Gives it the state, weights and targets of a new character.
SF_API SfResult SF_CALL sf_character_reset(struct SfCharacter *character);

// Gives it the state of another character of the same rig, but not its id. It allocates nothing, so it suits rollback.
SF_API
SfResult SF_CALL sf_character_copy(struct SfCharacter *character,
                                   const struct SfCharacter *source);

// Fills `buffer` with the state, for a saved game or the network. The length varies a little from frame to frame.
SF_API
SfResult SF_CALL sf_character_save_state(const struct SfCharacter *character,
                                         void *buffer,
                                         size_t capacity,
                                         size_t *length);

// Gives it a saved state, but not the id. It refuses bytes that are damaged, or of another skeleton or release.
SF_API SfResult SF_CALL sf_character_load_state(struct SfCharacter *character, const void *bytes, size_t length);

// Describes a parameter. `index` is below `SfRigInfo.parameter_count`.
SF_API SfResult SF_CALL sf_rig_parameter(const struct SfRig *rig, size_t index, struct SfParameter *parameter);

// A setting, or the weight or target that a new character starts with.
SF_API SfResult SF_CALL sf_rig_get(const struct SfRig *rig, const char *name, struct SfValue *value);

// Changes a setting for all of a rig's characters, or the weight or target that a new one starts with. It is for
// tuning, not for every frame. If a chain gains or loses joints, each character needs `sf_character_reset`.
SF_API
SfResult SF_CALL sf_rig_set(struct SfRig *rig,
                            const char *name,
                            const struct SfValue *value);

// Any parameter, as this character has it.
SF_API SfResult SF_CALL sf_character_get(const struct SfCharacter *character, const char *name, struct SfValue *value);

// Changes one character's weight, target or `feet.mode`. A weight fades to its new value. Only text allocates.
SF_API SfResult SF_CALL sf_character_set(struct SfCharacter *character, const char *name, const struct SfValue *value);

// `sf_character_set` for a number, such as a weight.
SF_API SfResult SF_CALL sf_character_set_number(struct SfCharacter *character, const char *name, double number);

// Sets "gaze.target", "aim.target", "hands.left.target", "reach.head.target", "chains.NAME.target" or the like, until
// it is changed. A null `goal` clears it. Taking a target, a leap to another and losing it are blended.
SF_API
SfResult SF_CALL sf_character_set_target(struct SfCharacter *character,
                                         const char *name,
                                         const struct SfGoal *goal);

// How near a hand, a chain or a part came to the target of this name in the last step.
SF_API
SfResult SF_CALL sf_character_reach(const struct SfCharacter *character,
                                    const char *name,
                                    struct SfReach *reach);

// Solves one of the rig's chains at once, with no character and no blending. `goal` is in model space, and `weight`
// is from 0 to 1. `reach` may be null.
SF_API
SfResult SF_CALL sf_rig_solve_chain(const struct SfRig *rig,
                                    const char *chain,
                                    const struct SfGoal *goal,
                                    float weight,
                                    const struct SfJoints *joints,
                                    struct SfReach *reach);

// A hand's joint, and its palm in that joint's space, with the axes that a goal's orientation has. Attach what it
// holds there. `hand` is 0 for the left and 1 for the right. The joint is `SF_NONE` if there is no such hand.
SF_API
SfResult SF_CALL sf_rig_palm(const struct SfRig *rig,
                             size_t hand,
                             int32_t *joint,
                             struct SfTransform *palm);

// Starts an interaction. Each goal becomes that hand's target, until `sf_character_set_target` clears or replaces it,
// or it is out of reach. A hand that carries something takes it along, so this also puts things down.
SF_API
SfResult SF_CALL sf_character_interact(struct SfCharacter *character,
                                       const struct SfInteraction *interaction);

// Tells an interacting hand where its object is now. It does nothing once the hand carries it, or has let go.
SF_API SfResult SF_CALL sf_character_move_object(struct SfCharacter *character, size_t hand, const struct SfGoal *goal);

// Whether a hand is on its way to an object or has it, and whether it has it. Either pointer may be null.
SF_API
SfResult SF_CALL sf_character_hand(const struct SfCharacter *character,
                                   size_t hand,
                                   bool *is_interacting,
                                   bool *is_holding);

// Says what "aim.target" aims and a recoil kicks. `muzzle` is in the space of `joint`, and the barrel runs along its
// `SfConventions.forward`. A null `muzzle` puts the weapon away.
SF_API
SfResult SF_CALL sf_character_set_weapon(struct SfCharacter *character,
                                         int32_t joint,
                                         const struct SfTransform *muzzle);

// The angle between the barrel and "aim.target" in the last step, in radians; or -1 with no weapon or no target.
SF_API
SfResult SF_CALL sf_character_aim_error(const struct SfCharacter *character,
                                        float *angle);

// Plays an impulse over the aimed pose, adding to any that are playing. Feet stay planted, and hands on their targets.
SF_API
SfResult SF_CALL sf_character_add_impulse(struct SfCharacter *character,
                                          const struct SfImpulse *impulse);

// Fades to a lasting offset of the "hips" or the "chest", for a duck or a lean. It is in model space, and its scale is
// not used. A null `offset` ends it.
SF_API
SfResult SF_CALL sf_character_set_offset(struct SfCharacter *character,
                                         const char *part,
                                         const struct SfTransform *offset);

// Puts back the joints that the last step wrote. Call it before you animate, unless you rewrite every joint in every
// frame: those that a clip leaves alone would be adjusted again on top of the last frame.
SF_API
SfResult SF_CALL sf_character_restore(struct SfCharacter *character,
                                      const struct SfJoints *joints);

// Adjusts the animated `joints` in place: feet, full-body reach, gaze, chains and hands. It writes only the values
// that change, and allocates nothing.
SF_API
SfResult SF_CALL sf_character_step(struct SfCharacter *character,
                                   const struct SfJoints *joints,
                                   const struct SfFrame *frame,
                                   const struct SfWorld *world);

// As `sf_character_step`, with the same bits, and calls `draw` with each ray, hit, foothold and target. `draw` may
// be null.
SF_API
SfResult SF_CALL sf_character_step_with_lines(struct SfCharacter *character,
                                              const struct SfJoints *joints,
                                              const struct SfFrame *frame,
                                              const struct SfWorld *world,
                                              SfDrawLineFn draw,
                                              void *user);

// Makes a crowd for characters of this rig.
SF_API SfResult SF_CALL sf_crowd_create(const struct SfRig *rig, struct SfCrowd **crowd);

// Frees a crowd, but none of the characters that it has stepped.
SF_API void SF_CALL sf_crowd_destroy(struct SfCrowd *crowd);

// Steps characters through SIMD, with the same bits as one at a time. It allocates only to grow.
//
// After `SF_ERROR_BAD_INPUT` the other members have been stepped, and each one's report says whether it was.
SF_API
SfResult SF_CALL sf_crowd_step(struct SfCrowd *crowd,
                               const struct SfMember *members,
                               size_t count,
                               const struct SfWorld *world);

// Fills `report` for the character's last step.
SF_API SfResult SF_CALL sf_character_report(const struct SfCharacter *character, struct SfReport *report);

// The feet's advice for the stairs or the slope ahead. Multiply the speed that the player wants by `speed`, and the
// rate of the walk and the run by `rate`. Both are 1 on level ground. The rate suits the speed at which the root
// really moves, so it can be taken alone.
SF_API
SfResult SF_CALL sf_character_pace(const struct SfCharacter *character,
                                   float *speed,
                                   float *rate);

// One event of the character's last step. `index` is below `SfReport.event_count`.
SF_API SfResult SF_CALL sf_character_event(const struct SfCharacter *character, size_t index, struct SfEvent *event);

// Takes the travel of the frame's clips out of the animated `joints`, and writes where it leads `frame.root` to `root`.
// Have your controller move there, and step with the root where it ends up. Hold the time of a clip that plays once
// at its end. It allocates nothing.
SF_API
SfResult SF_CALL sf_character_take_root_motion(struct SfCharacter *character,
                                               const struct SfJoints *joints,
                                               const struct SfFrame *frame,
                                               struct SfTransform *root);

// Bends a clip's root motion whenever its span plays. Call it in every frame for a target that moves. Null clears it.
SF_API
SfResult SF_CALL sf_character_set_warp(struct SfCharacter *character,
                                       const struct SfWarp *warp);

// How the character's warp went in its last step.
SF_API SfResult SF_CALL sf_character_warp_status(const struct SfCharacter *character, SfWarpStatus *status);

// Reads the contents of a file of hand shapes.
SF_API SfResult SF_CALL sf_hand_shapes_create(const void *json, size_t length, struct SfHandShapes **shapes);

// Poses and moves keep their own copies.
SF_API void SF_CALL sf_hand_shapes_destroy(struct SfHandShapes *shapes);

// Reads the contents of a pose file. A null `json` of length 0 gives the neutral stance.
SF_API
SfResult SF_CALL sf_pose_create(const void *json,
                                size_t length,
                                const struct SfHandShapes *shapes,
                                struct SfPose **pose);

// Frees a pose.
SF_API void SF_CALL sf_pose_destroy(struct SfPose *pose);

// One number of the flat form, by its key, such as "Hx".
SF_API SfResult SF_CALL sf_pose_get(const struct SfPose *pose, const char *key, float *value);

// Changes one number of the flat form.
SF_API SfResult SF_CALL sf_pose_set(struct SfPose *pose, const char *key, float value);

// Puts the fingers of the "left" or the "right" hand in a shape, such as "fist".
SF_API
SfResult SF_CALL sf_pose_set_hand(struct SfPose *pose,
                                  const char *side,
                                  const char *shape,
                                  const struct SfHandShapes *shapes);

// Exchanges left and right.
SF_API SfResult SF_CALL sf_pose_mirror(struct SfPose *pose);

// Fills `buffer` with a pose file. `length` counts its closing zero.
SF_API SfResult SF_CALL sf_pose_to_json(const struct SfPose *pose, char *buffer, size_t capacity, size_t *length);

// Writes a pose into `joints`: the humanoid's parts, and the joints above them.
SF_API
SfResult SF_CALL sf_rig_apply_pose(const struct SfRig *rig,
                                   const struct SfPose *pose,
                                   const struct SfJoints *joints);

// Makes `pose` the portable form of `joints`. Applying it to another rig retargets it.
SF_API
SfResult SF_CALL sf_rig_capture_pose(const struct SfRig *rig,
                                     const struct SfJoints *joints,
                                     struct SfPose *pose);

// Writes into `joints` the pose `amount` of the way between two. A hand or foot that both pin stays where `from` has it.
SF_API
SfResult SF_CALL sf_rig_tween(const struct SfRig *rig,
                              const struct SfPose *from,
                              const struct SfPose *to,
                              float amount,
                              const struct SfJoints *joints);

// Fills `boxes` with one for each part but the fingers, eyes and jaw: at most 22. They are in world space, or in model
// space if `root` is null.
SF_API
SfResult SF_CALL sf_rig_hurt_boxes(const struct SfRig *rig,
                                   const struct SfJoints *joints,
                                   const struct SfTransform *root,
                                   struct SfBox *boxes,
                                   size_t capacity,
                                   size_t *count);

// Whether two boxes in one space touch. The rig gives only its conventions.
SF_API
SfResult SF_CALL sf_rig_boxes_overlap(const struct SfRig *rig,
                                      const struct SfBox *a,
                                      const struct SfBox *b,
                                      bool *overlap);

// Reads a move, and fits it to a rig.
SF_API SfResult SF_CALL sf_move_create(const struct SfRig *rig, const struct SfMoveDef *def, struct SfMove **motion);

// Frees a move.
SF_API void SF_CALL sf_move_destroy(struct SfMove *motion);

// The time of its last key.
SF_API SfResult SF_CALL sf_move_duration(const struct SfMove *motion, float *seconds);

// Writes the move at `time` seconds into `joints`, holding the first and last poses outside them.
SF_API SfResult SF_CALL sf_move_sample(const struct SfMove *motion, float time, const struct SfJoints *joints);

// As `sf_rig_hurt_boxes`, for the move's own boxes that are active at `time`. `joints` is the pose at that time.
SF_API
SfResult SF_CALL sf_move_active_boxes(const struct SfMove *motion,
                                      float time,
                                      const struct SfJoints *joints,
                                      const struct SfTransform *root,
                                      struct SfBox *boxes,
                                      size_t capacity,
                                      size_t *count);

// Starts in the neutral stance, with nothing pinned.
SF_API SfResult SF_CALL sf_poser_create(const struct SfRig *rig, struct SfPoser **poser);

// Frees a poser.
SF_API void SF_CALL sf_poser_destroy(struct SfPoser *poser);

// Starts from the host's joints, such as a frame of a clip. Pins hold the places that it gives them.
SF_API SfResult SF_CALL sf_poser_set_joints(struct SfPoser *poser, const struct SfJoints *joints);

// Writes the result into `joints`.
SF_API SfResult SF_CALL sf_poser_get_joints(const struct SfPoser *poser, const struct SfJoints *joints);

// Takes on a portable pose, with its pins.
SF_API SfResult SF_CALL sf_poser_set_pose(struct SfPoser *poser, const struct SfPose *pose);

// Makes `pose` the result, with its pins.
SF_API SfResult SF_CALL sf_poser_get_pose(const struct SfPoser *poser, struct SfPose *pose);

// Where a part or the "pivot" is, and how it has turned from the neutral stance.
SF_API SfResult SF_CALL sf_poser_locate(const struct SfPoser *poser, const char *part, struct SfTransform *place);

// Holds a limb's hand or foot where it is now, or lets it go.
SF_API SfResult SF_CALL sf_poser_pin(struct SfPoser *poser, const char *limb, bool is_pinned);

// Whether a limb that is too short for a move stretches, instead of stopping it. Default false.
SF_API SfResult SF_CALL sf_poser_set_stretchy(struct SfPoser *poser, bool is_stretchy);

// Moves a part or the "pivot", stopping where a pin would be lost. `miss`, which may be null, is how far short.
SF_API SfResult SF_CALL sf_poser_move_by(struct SfPoser *poser, const char *part, struct SfVec3 offset, float *miss);

// As `sf_poser_move_by`, for a turn about the part's own joint. `miss` is in radians.
SF_API SfResult SF_CALL sf_poser_turn(struct SfPoser *poser, const char *part, struct SfQuat turn, float *miss);

// Pulls each of `parts` to its goal at once, with the whole body. `miss`, which may be null, is the largest.
SF_API
SfResult SF_CALL sf_poser_reach(struct SfPoser *poser,
                                const char *const *parts,
                                const struct SfGoal *goals,
                                size_t count,
                                float *miss);

// Points a knee or an elbow. At 0 a hanging limb has its knee forward or its elbow back; more radians turn it outward.
SF_API
SfResult SF_CALL sf_poser_set_swivel(struct SfPoser *poser,
                                     const char *limb,
                                     float angle);

// Bends a limb along its own line, from 0, fully bent, to 100, straight. A pinned one moves the hips instead.
SF_API SfResult SF_CALL sf_poser_set_extension(struct SfPoser *poser, const char *limb, float extension);

// Raises or lowers the whole body, pins and all, until its lowest point touches the floor.
SF_API SfResult SF_CALL sf_poser_drop_to_ground(struct SfPoser *poser);

// Makes a clip of `source` play on `rig`, with its contacts kept on this character's own skin and its travel scaled
// to its stride. Both must be humanoids. The clip may travel, and need not loop. Call it at load time.
SF_API
SfResult SF_CALL sf_retargeted_create(const struct SfRig *rig,
                                      const struct SfRig *source,
                                      const struct SfClip *clip,
                                      struct SfRetargeted **retargeted);

// Fills `clip` with linear, packed tracks in the rig's own terms. They last until `retargeted` is destroyed. Copy them
// into your engine, and give `clip` to `sf_rig_create` for the feet to know its steps.
SF_API
SfResult SF_CALL sf_retargeted_clip(const struct SfRetargeted *retargeted,
                                    struct SfClip *clip);

// Frees the keys.
SF_API void SF_CALL sf_retargeted_destroy(struct SfRetargeted *retargeted);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// The defaults are compiled into the host, so that each size is the one that it was built with.
#ifdef __cplusplus
#define SF_ZERO(Type) Type value = {}
#else
#define SF_ZERO(Type) Type value = {0}
#endif
#define SF_DEFAULT(Type, name, statement) \
    static inline Type sf_default_##name(void) { \
        SF_ZERO(Type); \
        value.size = sizeof value; \
        statement; \
        return value; \
    }

SF_DEFAULT(SfConventions, conventions, value.units_per_metre = 1)
SF_DEFAULT(SfJoints, joints, (void)0)
SF_DEFAULT(SfSkeleton, skeleton, (void)0)
SF_DEFAULT(SfSkin, skin, value.joint_type = SF_NUMBER_UINT16)
SF_DEFAULT(SfTrack, track, (void)0)
SF_DEFAULT(SfClip, clip, (void)0)
SF_DEFAULT(SfChain, chain, (void)0)
SF_DEFAULT(SfRigDef, rig_def, (void)0)
SF_DEFAULT(SfRigInfo, rig_info, (void)0)
SF_DEFAULT(SfClipInfo, clip_info, (void)0)
SF_DEFAULT(SfValue, value, (void)0)
SF_DEFAULT(SfParameter, parameter, (void)0)
SF_DEFAULT(SfGoal, goal, value.joint = SF_NONE)
SF_DEFAULT(SfReach, reach, (void)0)
SF_DEFAULT(SfInteraction, interaction, value.time = 1; value.clip = SF_NONE; value.looks = true)
SF_DEFAULT(SfImpulse, impulse, (void)0)
SF_DEFAULT(SfWorld, world, (void)0)
SF_DEFAULT(SfFrame, frame, value.root.scale.x = value.root.scale.y = value.root.scale.z = 1)
SF_DEFAULT(SfWarp, warp, value.joint = SF_NONE)
SF_DEFAULT(SfMember, member, (void)0)
SF_DEFAULT(SfReport, report, (void)0)
SF_DEFAULT(SfEvent, event, (void)0)
SF_DEFAULT(SfMoveDef, move_def, (void)0)

#undef SF_DEFAULT
#undef SF_ZERO

// A view of an array of transforms, which must have at least one.
static inline SfJoints sf_joints_of(SfTransform *transforms, size_t count) {
    SfJoints joints = sf_default_joints();
    joints.count = count;
    joints.translations = &transforms->translation;
    joints.rotations = &transforms->rotation;
    joints.scales = &transforms->scale;
    joints.translation_stride = joints.rotation_stride = joints.scale_stride = sizeof *transforms;
    return joints;
}

#endif
