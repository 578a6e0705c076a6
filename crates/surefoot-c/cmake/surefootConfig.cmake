# Defines surefoot::static and surefoot::shared. The folder that holds include/ and lib/ can be moved.
if(TARGET surefoot::static)
    return()
endif()
get_filename_component(_surefoot "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(surefoot::static STATIC IMPORTED)
add_library(surefoot::shared SHARED IMPORTED)
set_target_properties(surefoot::static surefoot::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_surefoot}/include")
set_target_properties(surefoot::shared PROPERTIES INTERFACE_COMPILE_DEFINITIONS SF_SHARED)

if(MSVC)
    set(_surefoot_static lib/surefoot_c.lib)
    set(_surefoot_import lib/surefoot_c.dll.lib)
else()
    set(_surefoot_static lib/libsurefoot_c.a)
    set(_surefoot_import lib/libsurefoot_c.dll.a)
endif()

# The system's libraries are those that Rust's standard library needs.
if(WIN32)
    set(_surefoot_shared bin/surefoot_c.dll)
    set(_surefoot_system kernel32 ntdll userenv ws2_32 dbghelp)
    set_target_properties(surefoot::shared PROPERTIES IMPORTED_IMPLIB "${_surefoot}/${_surefoot_import}")
elseif(APPLE)
    set(_surefoot_shared lib/libsurefoot_c.dylib)
    set(_surefoot_system m)
else()
    set(_surefoot_shared lib/libsurefoot_c.so)
    set(_surefoot_system pthread m ${CMAKE_DL_LIBS})
endif()

set_target_properties(surefoot::shared PROPERTIES IMPORTED_LOCATION "${_surefoot}/${_surefoot_shared}")
set_target_properties(surefoot::static PROPERTIES
    IMPORTED_LOCATION "${_surefoot}/${_surefoot_static}"
    INTERFACE_LINK_LIBRARIES "${_surefoot_system}")

foreach(_surefoot_name "" _static _shared _import _system)
    unset(_surefoot${_surefoot_name})
endforeach()
