// Whole walks, compared with Rust's and between hosts.
#include "host.h"
#include "mannequin.h"

static float one_step(float z) { return z > 2 ? 0.18f : 0; }

static void cast_at_one_step(void *user, const SfRay *ray, SfHit *hit) {
    (void)user;
    float drop = ray->origin.y - one_step(ray->origin.z);
    if (ray->purpose == SF_PURPOSE_FOOT && ray->direction.y < -0.99f && drop <= ray->length) {
        hit->distance = drop;
        hit->normal.y = 1;
    }
}

// The same targets as in examples/c_reference/walks.rs.
static void make_busy(Host *host) {
    Style style = host->style;
    SfGoal look = goal_at(style, vec(3, 2, 6)), grip = goal_at(style, vec(0.25f, 0.125f, 0.25f));
    SfGoal reach = goal_at(style, vec(-0.5f, 1, 0.5f)), point = goal_at(style, vec(0, 0, 9));
    grip.orientation = transform_to_host(style, (SfTransform){.rotation = {{0.5f, 0.5f, 0.5f, 0.5f}}}).rotation;
    grip.open_hand = point.has_pole = true;
    grip.joint = find(host, "chest");
    reach.joint = find(host, "root");
    point.pole = to_host(style, vec(0, 9, 0));
    OK(sf_character_set_target(host->character, "gaze.target", &look));
    OK(sf_character_set_target(host->character, "hands.left.target", &grip));
    OK(sf_character_set_target(host->character, "reach.rightHand.target", &reach));
    OK(sf_character_set_target(host->character, "chains.finger.target", &point));
    OK(sf_character_set_number(host->character, "gaze.weight", 0.75));
}

TEST(every_behaviour_and_the_saved_state_have_the_bits_of_rust) {
    if (style == FOREIGN)
        return;
    Host host;
    SfTransform pose[JOINTS];
    start(&host, style);
    make_busy(&host);
    host.joints = sf_joints_of(pose, JOINTS);
    host.world.cast_ray = cast_at_one_step;
    host.frame.clip_count = 1;
    float time = 0, speed = 1, rate = 1;
    for (int tick = 0; tick < 180; tick++) {
        host.frame.root.translation.z += speed * MANNEQUIN_SPEED * host.frame.dt;
        host.frame.root.translation.y = one_step(host.frame.root.translation.z);
        host.playing.time = mannequin_sample(time, pose);
        step(&host);
        CHECK(host.report.follows_clip);
        mannequin_draw(pose);
        OK(sf_character_pace(host.character, &speed, &rate));
        time += rate * host.frame.dt;
    }
    size_t length, saved_length;
    static char saved[1 << 16];
    const char *expected = contents("busy.state", &length);
    OK(sf_character_save_state(host.character, saved, sizeof saved, &saved_length));
    CHECK(memcmp(expected, &mannequin_drawn, 4) == 0);
    CHECK(length == 4 + saved_length && memcmp(expected + 4, saved, saved_length) == 0);
    finish(&host);
}

static void check_same_events(const Host *a, const Host *b) {
    CHECK(a->report.event_count == b->report.event_count && a->report.planted == b->report.planted);
    for (size_t index = 0; index < a->report.event_count; index++) {
        SfEvent first = sf_default_event(), second = first;
        OK(sf_character_event(a->character, index, &first));
        OK(sf_character_event(b->character, index, &second));
        CHECK(first.kind == second.kind && first.limb == second.limb && second.surface == TREAD);
        BELOW(distance(first.position, from_host(b->style, second.position)), 1e-3f);
        BELOW(distance(second.normal, vec(0, 0, 1)), 1e-5f);
    }
}

TEST(left_handed_z_up_host_in_centimetres_gets_the_same_walk_from_the_same_file) {
    Host native, foreign;
    start(&native, NATIVE);
    start(&foreign, FOREIGN);
    native.level.rise = foreign.level.rise = 0.17f;
    // The second run adds the upper body.
    if (style == FOREIGN) {
        make_busy(&native);
        make_busy(&foreign);
    }
    float worst = 0, highest_rise = 0;
    for (int tick = 0; tick < 240; tick++) {
        walk(&native, 1);
        walk(&foreign, 1);
        for (int joint = 0; joint < JOINTS; joint++) {
            const char *name = mannequin_names[joint];
            worst = fmaxf(worst, distance(locate(&native, name), locate(&foreign, name)));
        }
        check_same_events(&native, &foreign);
        BELOW(fabsf(foreign.report.support_height - 100 * native.report.support_height), 0.1f);
        highest_rise = fmaxf(highest_rise, foreign.report.rise);
    }
    printf("the two hosts' joints differ by up to %.4f mm\n", 1000 * (double)worst);
    BELOW(worst, 1e-3f);
    BELOW(fabsf(highest_rise - 17), 0.5f);
    BELOW(fabsf(fminf(locate(&foreign, "leftFoot").y, locate(&foreign, "rightFoot").y) - 6 * 0.17f - 0.08f), 0.03f);
    finish(&native);
    finish(&foreign);
}

TEST(copied_and_saved_states_replay_the_same_bits) {
    Host first, copy, loaded;
    static char bytes[1 << 16];
    size_t needed, length;
    start(&first, style);
    first.level.rise = 0.17f;
    make_busy(&first);
    walk(&first, 80);
    join(&copy, &first, 1);
    join(&loaded, &first, 2);
    OK(sf_character_copy(copy.character, first.character));
    OK(sf_character_save_state(first.character, NULL, 0, &needed));
    FAILS(sf_character_save_state(first.character, bytes, needed - 1, &length), SF_ERROR_LENGTH, "is needed");
    OK(sf_character_save_state(first.character, bytes, needed, &length));
    FAILS(sf_character_load_state(loaded.character, bytes, length - 1), SF_ERROR_FORMAT, "damaged");
    OK(sf_character_load_state(loaded.character, bytes, length));
    copy.tick = loaded.tick = first.tick;
    copy.place = loaded.place = first.place;
    // Each keeps its own id, or it would stand on its own capsule.
    copy.level.capsule_of = 1;
    loaded.level.capsule_of = 2;
    walk(&first, 60);
    walk(&copy, 60);
    walk(&loaded, 60);
    CHECK(same_bones(first.bones, copy.bones) && same_bones(first.bones, loaded.bones));
    finish(&first);
    finish(&copy);
    finish(&loaded);
}

typedef struct Drawing {
    Style style;
    int counts[SF_LINE_SIGHT + 1];
} Drawing;

static void draw(void *user, SfLineKind kind, SfVec3 from, SfVec3 to) {
    Drawing *drawing = user;
    drawing->counts[kind]++;
    if (kind == SF_LINE_HIT) {
        BELOW(fabsf(from_host(drawing->style, from).y), 1e-4f);
        CHECK(from_host(drawing->style, to).y > 0.01f);
    }
}

TEST(debug_lines_are_in_the_hosts_space_and_change_nothing) {
    Host plain, drawn;
    Drawing drawing = {style, {0}};
    start(&plain, style);
    join(&drawn, &plain, 1);
    walk(&plain, 40);
    for (int tick = 0; tick < 40; tick++) {
        advance(&drawn);
        OK(sf_character_step_with_lines(drawn.character, &drawn.joints, &drawn.frame, &drawn.world, draw, &drawing));
    }
    CHECK(same_bones(plain.bones, drawn.bones));
    CHECK((size_t)drawing.counts[SF_LINE_RAY] == drawn.level.rays);
    CHECK(drawing.counts[SF_LINE_HIT] > 0 && drawing.counts[SF_LINE_FOOTHOLD] > 0);
    finish(&plain);
    finish(&drawn);
}

TEST(frame_carries_contacts_velocity_jumps_and_unknown_clips) {
    Host host;
    const float contacts[] = {0, 1};
    start(&host, style);
    host.frame.has_velocity = true;
    host.frame.velocity = to_host(style, vec(0, 0, MANNEQUIN_SPEED));
    host.level.slope = 0.2f;
    walk(&host, 60);
    BELOW(fabsf(host.report.slope - atanf(0.2f)), 0.02f);
    host.frame.contacts = contacts;
    host.frame.contact_count = 2;
    stand(&host, 2);
    CHECK((host.report.planted & 1) == 0);
    host.frame.contact_count = 0;
    host.frame.is_airborne = true;
    stand(&host, 30);
    CHECK(host.report.planted == 0);
    host.frame.is_airborne = false;
    host.playing.clip = SF_NONE;
    stand(&host, 1);
    CHECK(!host.report.follows_clip);
    finish(&host);
}
