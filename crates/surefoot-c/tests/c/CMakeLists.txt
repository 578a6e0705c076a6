cmake_minimum_required(VERSION 3.16)
project(tests C CXX)

find_package(surefoot 0.1 REQUIRED)
find_package(Threads REQUIRED)
get_target_property(headers surefoot::static INTERFACE_INCLUDE_DIRECTORIES)
include_directories("${headers}" "${headers}/../share/surefoot/example")

add_library(host OBJECT host.c)
add_library(cases OBJECT main.c walking.c faults.c refusals.c defining.c controls.c actions.c posing.c
            retargeting.c root_motion.c crowds.c stack.c threads.cpp)

add_executable(with_shared)
target_link_libraries(with_shared PRIVATE host cases surefoot::shared Threads::Threads)

# Only a static library's calls to the allocator can be wrapped.
add_executable(with_static allocation.c)
target_link_libraries(with_static PRIVATE host cases surefoot::static Threads::Threads)
target_link_options(with_static PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign)

add_executable(measure measure.c)
target_link_libraries(measure PRIVATE host surefoot::static)
