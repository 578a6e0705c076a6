// A C++ host, with a thread for each part of its crowd.
#include "crowd.h"
#include <memory>
#include <string>
#include <thread>
#include <vector>

static void step_part(Crowd &crowd, size_t first, size_t count) {
    SfCrowd *made = nullptr;
    OK(sf_crowd_create(crowd.owner.rig, &made));
    const std::unique_ptr<SfCrowd, decltype(&sf_crowd_destroy)> own(made, sf_crowd_destroy);
    const std::string name = "thread" + std::to_string(first);
    CHECK(sf_character_set_number(crowd.hosts[first].character, name.c_str(), 1) == SF_ERROR_SETTING);
    for (int tick = 0; tick < 30; tick++) {
        for (size_t index = first; index < first + count; index++)
            advance(&crowd.hosts[index]);
        OK(sf_crowd_step(own.get(), crowd.members + first, count, &crowd.hosts[first].world));
    }
    CHECK(strstr(sf_last_error(), name.c_str()));
}

TEST(threads_share_a_rig_and_keep_their_own_errors) {
    Crowd alone, shared;
    gather(&alone, style, 12);
    gather(&shared, style, 12);
    std::vector<std::thread> threads;
    for (size_t first = 0; first < 12; first += 4)
        threads.emplace_back(step_part, std::ref(shared), first, 4);
    for (auto &thread : threads)
        thread.join();
    for (size_t index = 0; index < 12; index++) {
        walk(&alone.hosts[index], 30);
        CHECK(same_bones(alone.hosts[index].bones, shared.hosts[index].bones));
    }
    disperse(&alone);
    disperse(&shared);
}
