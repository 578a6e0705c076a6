# Defines surefoot::static and surefoot::shared. The folder that holds include/ and lib/ can be moved.
if(TARGET surefoot::shared)
    return()
endif()
get_filename_component(_surefoot "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# The names are those of the Rust target that the package was built for, whichever compiler is now to use it.
if(EXISTS "${_surefoot}/lib/surefoot_c.lib")
    set(_surefoot_abi msvc)
    set(_surefoot_static lib/surefoot_c.lib)
    set(_surefoot_import lib/surefoot_c.dll.lib)
else()
    set(_surefoot_abi gnu)
    set(_surefoot_static lib/libsurefoot_c.a)
    set(_surefoot_import lib/libsurefoot_c.dll.a)
endif()

add_library(surefoot::shared SHARED IMPORTED)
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
set_target_properties(surefoot::shared PROPERTIES
    IMPORTED_LOCATION "${_surefoot}/${_surefoot_shared}"
    INTERFACE_INCLUDE_DIRECTORIES "${_surefoot}/include"
    INTERFACE_COMPILE_DEFINITIONS SF_SHARED)

# A DLL suits any compiler, but a static library needs the C runtime that it was built for.
if(WIN32 AND NOT MINGW)
    set(_surefoot_wanted msvc)
else()
    set(_surefoot_wanted gnu)
endif()
if(_surefoot_abi STREQUAL _surefoot_wanted)
    add_library(surefoot::static STATIC IMPORTED)
    set_target_properties(surefoot::static PROPERTIES
        IMPORTED_LOCATION "${_surefoot}/${_surefoot_static}"
        INTERFACE_INCLUDE_DIRECTORIES "${_surefoot}/include"
        INTERFACE_LINK_LIBRARIES "${_surefoot_system}")
else()
    message(STATUS "Surefoot was built for ${_surefoot_abi}, so this compiler can link only surefoot::shared. For "
        "surefoot::static, give `cargo xtask install-c` the option --target x86_64-pc-windows-${_surefoot_wanted}")
endif()

foreach(_surefoot_name "" _abi _wanted _static _shared _import _system)
    unset(_surefoot${_surefoot_name})
endforeach()
