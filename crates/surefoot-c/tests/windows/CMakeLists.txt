# The example, with each kind of library.
cmake_minimum_required(VERSION 3.16)
project(windows C)

find_package(surefoot 0.1 REQUIRED)
foreach(kind static shared)
    add_executable(with_${kind} "${surefoot_DIR}/../../../share/surefoot/example/walk.c")
    target_link_libraries(with_${kind} PRIVATE surefoot::${kind})
endforeach()

add_library(bcryptprimitives SHARED bcryptprimitives.c)
set_target_properties(bcryptprimitives PROPERTIES PREFIX "")
