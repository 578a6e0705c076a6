// The ways to describe a character.
#include "host.h"
#include "mannequin.h"

static void sample_walk(void *user, float time, SfTransform *joints) {
    Style style = *(const Style *)user;
    SfTransform pose[JOINTS];
    mannequin_sample(time, pose);
    for (int32_t joint = 0; joint < JOINTS; joint++)
        joints[joint_of(style, joint)] = transform_to_host(style, pose[joint]);
}

typedef struct Vertex {
    uint8_t joints[4], weights[4];
    SfVec3 position;
} Vertex;

// As a GPU would have it, with bytes for indices and weights, and a palette.
static SfSkin packed_skin(Style style) {
    static Vertex vertices[sizeof mannequin_positions / (3 * sizeof(float))];
    static int32_t palette[JOINTS];
    for (int32_t joint = 0; joint < JOINTS; joint++)
        palette[joint] = joint_of(style, joint);
    for (size_t index = 0; index < mannequin_skin.count; index++) {
        const float *point = mannequin_positions + 3 * index;
        vertices[index].position = to_host(style, vec(point[0], point[1], point[2]));
        for (size_t slot = 0; slot < 4; slot++) {
            uint8_t weight = vertices[index].weights[slot] = (uint8_t)(255 * mannequin_weights[4 * index + slot]);
            vertices[index].joints[slot] = weight ? (uint8_t)mannequin_indices[4 * index + slot] : 255;
        }
    }
    SfSkin skin = mannequin_skin;
    skin.positions = &vertices->position;
    skin.joints = vertices->joints;
    skin.weights = vertices->weights;
    skin.position_stride = skin.joint_stride = skin.weight_stride = sizeof(Vertex);
    skin.joint_type = skin.weight_type = SF_NUMBER_UINT8;
    skin.palette = palette;
    skin.palette_count = JOINTS;
    return skin;
}

TEST(rig_measured_from_a_vertex_buffer_and_a_sampler_writes_a_file_for_any_host) {
    Host host, other, usual;
    static char json[1 << 20];
    SfSkin skin = packed_skin(style);
    SfClip clip = sf_default_clip();
    SfClipInfo info = sf_default_clip_info(), from_keys = info;
    clip.name = "stroll";
    clip.sample = sample_walk;
    clip.user = &style;
    clip.duration = MANNEQUIN_FRAMES * MANNEQUIN_DT;
    describe(&host, style);
    host.def.json = NULL;
    host.def.json_length = 0;
    host.def.skins = &skin;
    host.def.clips = &clip;
    host.def.skin_count = host.def.clip_count = 1;
    create(&host);
    OK(sf_rig_clip(host.rig, 0, &info));
    CHECK(strcmp(info.name, "stroll") == 0);
    start(&usual, NATIVE);
    OK(sf_rig_clip(usual.rig, 0, &from_keys));
    BELOW(distance(from_host(style, info.velocity), from_keys.velocity), 0.01f * MANNEQUIN_SPEED);

    describe(&other, style == NATIVE ? FOREIGN : NATIVE);
    OK(sf_rig_to_json(host.rig, json, sizeof json, &other.def.json_length));
    other.def.json = json;
    other.def.json_length--;
    create(&other);
    OK(sf_rig_find_clip(other.rig, "stroll", &other.playing.clip));
    Host *hosts[] = {&host, &other, &usual};
    for (int index = 0; index < 3; index++) {
        hosts[index]->level.slope = 0.2f;
        walk(hosts[index], 100);
        finish(hosts[index]);
    }
    BELOW(distance(locate(&host, "leftFoot"), locate(&other, "leftFoot")), 1e-3f);
    BELOW(distance(locate(&host, "leftFoot"), locate(&usual, "leftFoot")), 0.02f);
}

// The mannequin's joints rest unturned, so a joint's inverse bind matrix is its offset, after the mesh's own turn.
static void fill_inverse_binds(Style style, float matrices[JOINTS][16]) {
    const SfVec3 columns[2][3] = {{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    SfTransform rest[JOINTS];
    mannequin_rest(rest);
    for (int32_t joint = 0; joint < JOINTS; joint++) {
        SfVec3 offset = vec(0, 0, 0);
        for (int32_t above = joint; above >= 0; above = mannequin_parents[above])
            offset = plus(offset, to_host(style, rest[above].translation), -1);
        for (int column = 0; column < 4; column++)
            memcpy(&matrices[joint][4 * column], column < 3 ? &columns[style][column] : &offset, sizeof offset);
        matrices[joint][15] = 1;
    }
}

static void describe_by_skin(Host *host, Style style, const SfSkin *skin) {
    describe(host, style);
    host->def.json = NULL;
    host->def.json_length = 0;
    host->def.skins = skin;
    host->def.skin_count = 1;
}

TEST(skeleton_that_is_posed_rests_as_its_skin_was_bound) {
    static float matrices[JOINTS][16];
    static SfVec3 turned[sizeof mannequin_positions / (3 * sizeof(float))];
    Host at_rest, posed;
    SfSkin skin = packed_skin(style), bound = skin;
    // As a program that was built before the struct grew.
    skin.size = offsetof(SfSkin, inverse_binds);
    describe_by_skin(&at_rest, style, &skin);
    create(&at_rest);

    for (size_t index = 0; index < skin.count; index++) {
        const float *point = mannequin_positions + 3 * index;
        turned[index] = to_host(style, vec(-point[2], point[1], point[0]));
    }
    fill_inverse_binds(style, matrices);
    bound.positions = turned;
    bound.position_stride = 0;
    bound.inverse_binds = matrices;
    describe_by_skin(&posed, style, &bound);
    posed.bones[find(&posed, "leftFoot")].rotation = turn_about_up(style, 1);
    posed.bones[find(&posed, "leftLowerLeg")].translation = to_host(style, vec(0, -0.2f, 0.2f));
    create(&posed);
    memcpy(posed.bones, at_rest.bones, sizeof posed.bones);

    Host *hosts[] = {&at_rest, &posed};
    SfRigInfo infos[] = {sf_default_rig_info(), sf_default_rig_info()};
    for (int index = 0; index < 2; index++) {
        OK(sf_rig_info(hosts[index]->rig, &infos[index]));
        hosts[index]->level.slope = 0.3f;
        stand(hosts[index], 30);
        finish(hosts[index]);
    }
    BELOW(fabsf(infos[1].leg_length / infos[0].leg_length - 1), 1e-4f);
    BELOW(distance(locate(&posed, "leftToes"), locate(&at_rest, "leftToes")), 1e-3f);

    matrices[3][0] = NAN;
    FAILS(sf_rig_create(&posed.def, &posed.rig), SF_ERROR_MESH, "matrix 3");
    matrices[3][0] = 0;
    bound.has_holder = true;
    bound.holder = JOINTS;
    FAILS(sf_rig_create(&posed.def, &posed.rig), SF_ERROR_UNKNOWN_JOINT, "in skin 0");
}

TEST(rig_tells_what_it_found_in_the_hosts_terms) {
    Host host;
    SfRigInfo info = sf_default_rig_info();
    int32_t joint;
    describe(&host, style);
    // Importers add namespaces and drop punctuation, and the file has to fit still.
    host.bones[find(&host, "leftFoot")].name = "rig:Left_Foot";
    host.joints.scales = NULL;
    create(&host);
    OK(sf_rig_info(host.rig, &info));
    CHECK(info.is_humanoid && info.leg_count == 2 && info.clip_count == 1 && !*info.warnings);
    BELOW(fabsf(info.leg_length / host.conventions.units_per_metre - 0.84f), 1e-3f);
    BELOW(distance(info.facing, style == NATIVE ? vec(0, 0, 1) : vec(0, 1, 0)), 1e-4f);
    CHECK(sf_rig_find_foot(host.rig, 0, &joint) == SF_OK && joint == find(&host, "leftFoot"));
    CHECK(sf_rig_find_part(host.rig, "head", &joint) == SF_OK && joint == find(&host, "head"));
    CHECK(sf_rig_find_joint(host.rig, "Left Hand", &joint) == SF_OK && joint == find(&host, "leftHand"));
    FAILS(sf_rig_find_joint(host.rig, "haed", &joint), SF_ERROR_UNKNOWN_JOINT, "\"head\"");
    FAILS(sf_rig_find_part(host.rig, "jaw", &joint), SF_ERROR_MISSING_PART, "jaw");
    FAILS(sf_rig_find_clip(host.rig, "wlak", &joint), SF_ERROR_CLIP, "\"walk\"");
    FAILS(sf_rig_find_foot(host.rig, 2, &joint), SF_ERROR_ARGUMENT, "leg 2");
    walk(&host, 10);
    CHECK(strcmp(sf_version(), SF_VERSION) == 0);
    finish(&host);
}

// The knee's own scale is never written, and packed arrays serve as well as structs.
TEST(bare_leg_under_a_scaled_armature_bends_to_its_pole) {
    const char *names[] = {"ankle", "knee", "hip", NULL}, *settings[] = {"chains.leg.solver=limb"};
    const int32_t parents[] = {1, 2, 3, SF_NONE};
    SfVec3 down = to_host(style, vec(0, -50, 0)), one = vec(1, 1, 1);
    SfVec3 translations[] = {down, down, to_host(style, vec(0, 100, 0)), vec(0, 0, 0)};
    SfVec3 scales[] = {one, one, one, vec(0.01f, 0.01f, 0.01f)};
    SfQuat none = turn_about_up(style, 0), rotations[] = {none, none, none, none};
    SfChain chain = {sizeof chain, "leg", "hip", "ankle"};
    Host host;
    describe(&host, style);
    host.joints = (SfJoints){sizeof(SfJoints), 4, translations, 0, rotations, 0, scales, 0};
    host.skeleton = (SfSkeleton){sizeof(SfSkeleton), &host.joints, names, 0, parents, 0};
    host.def.json = NULL;
    host.def.json_length = 0;
    host.def.chains = &chain;
    host.def.parameters = settings;
    host.def.chain_count = host.def.parameter_count = 1;
    create(&host);

    SfGoal goal = goal_at(style, vec(0, 0.2f, 0));
    SfReach reach = sf_default_reach();
    goal.pole = to_host(style, vec(0, 0.5f, 1));
    goal.has_pole = true;
    OK(sf_rig_solve_chain(host.rig, "leg", &goal, 1, &host.joints, &reach));
    CHECK(reach.status == SF_REACH_REACHED && distance(scales[1], one) == 0);
    // A knee at (0, 0.6, 0.3) has turned the thigh forward by asin 0.6.
    float half = asinf(0.6f) / 2;
    SfQuat thigh = transform_to_host(style, (SfTransform){.rotation = {{-sinf(half), 0, 0, cosf(half)}}}).rotation;
    for (int index = 0; index < 4; index++)
        BELOW(fabsf(rotations[2].v[index] - thigh.v[index]), 1e-4f);

    goal.position = to_host(style, vec(0, -1, 0));
    OK(sf_rig_solve_chain(host.rig, "leg", &goal, 1, &host.joints, &reach));
    CHECK(reach.status == SF_REACH_OUT_OF_REACH);
    BELOW(fabsf(reach.distance / host.conventions.units_per_metre - 1), 1e-3f);
    SfPoser *poser;
    FAILS(sf_poser_create(host.rig, &poser), SF_ERROR_MISSING_PART, "humanoid");
    FAILS(sf_rig_solve_chain(host.rig, "arm", &goal, 1, &host.joints, NULL), SF_ERROR_CHAIN, "\"arm\"");
    finish(&host);
}
