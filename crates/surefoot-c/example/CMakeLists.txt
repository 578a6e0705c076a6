cmake_minimum_required(VERSION 3.16)
project(walk C)

find_package(surefoot 0.2 REQUIRED)
add_executable(walk walk.c)
target_link_libraries(walk PRIVATE surefoot::static) # or surefoot::shared
