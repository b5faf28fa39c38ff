cmake_minimum_required(VERSION 3.20)
project(hachure_example C)

find_program(HACHURE hachure REQUIRED)
set(stages ${CMAKE_CURRENT_SOURCE_DIR}/shaders/sprite.vert ${CMAKE_CURRENT_SOURCE_DIR}/shaders/sprite.frag)
set(out ${CMAKE_CURRENT_BINARY_DIR}/shaders)

# The dependency file lists every include, so that editing one runs this again.
add_custom_command(
  OUTPUT ${out}/sprite.vert.hlsl ${out}/sprite.frag.hlsl ${out}/sprite.h
  COMMAND ${HACHURE} link ${stages} --to hlsl50 -o ${out} --depfile ${out}/sprite.d --message-format short
  COMMAND ${HACHURE} bindings ${stages} --to hlsl50 --lang c -o ${out}/sprite.h --quiet
  DEPENDS ${stages} ${HACHURE}
  DEPFILE ${out}/sprite.d
  VERBATIM)

add_executable(example main.c ${out}/sprite.h)
target_include_directories(example PRIVATE ${out})
target_compile_features(example PRIVATE c_std_11)
