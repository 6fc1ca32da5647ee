find_package(OpenMP REQUIRED COMPONENTS C)

# Finds a C library and its header, as the target certeq_NAME.
function(certeq_dependency name header package)
  find_library(${name}_LIBRARY ${name})
  find_path(${name}_INCLUDE_DIR ${header})
  if(NOT ${name}_LIBRARY OR NOT ${name}_INCLUDE_DIR)
    message(FATAL_ERROR "lib${name} is missing. On Debian, install ${package} or run ./setup.")
  endif()
  add_library(certeq_${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(certeq_${name} INTERFACE ${${name}_LIBRARY})
  target_include_directories(certeq_${name} INTERFACE ${${name}_INCLUDE_DIR})
endfunction()

certeq_dependency(gmp gmp.h libgmp-dev)
certeq_dependency(mpfr mpfr.h libmpfr-dev)
certeq_dependency(yaml yaml.h libyaml-dev)
certeq_dependency(glpk glpk.h libglpk-dev)
certeq_dependency(cddgmp cddlib/cdd.h libcdd-dev)

include_directories(${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

# The checker is these two folders and its own, and links no solver.
file(GLOB trusted CONFIGURE_DEPENDS base/*.c model/*.c)
add_library(certeq_trusted OBJECT ${trusted})
target_link_libraries(certeq_trusted PUBLIC certeq_yaml certeq_gmp)

file(GLOB checker CONFIGURE_DEPENDS verify/*.c)
add_executable(certeq-verify ${checker})
target_link_libraries(certeq-verify PRIVATE certeq_trusted)

file(GLOB library CONFIGURE_DEPENDS */*.c)
list(FILTER library EXCLUDE REGEX "/(base|model|verify|cli)/[^/]*$")
add_library(certeq_static STATIC ${library} $<TARGET_OBJECTS:certeq_trusted>)
set_target_properties(certeq_static PROPERTIES OUTPUT_NAME certeq)
target_link_libraries(certeq_static PUBLIC certeq_cddgmp certeq_glpk certeq_mpfr certeq_yaml certeq_gmp
                                           OpenMP::OpenMP_C m)

file(GLOB shell CONFIGURE_DEPENDS cli/*.c)
file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.c)
list(TRANSFORM commands REPLACE ".*/(.*)\\.c" "COMMAND(\\1)" OUTPUT_VARIABLE command_list)
list(JOIN command_list " " command_list)
file(CONFIGURE OUTPUT cli_commands.h CONTENT "#define CLI_COMMANDS ${command_list}\n")
add_executable(certeq ${shell} ${commands})
target_include_directories(certeq PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(certeq PRIVATE certeq_static)

install(TARGETS certeq certeq-verify certeq_static)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/certeq TYPE INCLUDE)
