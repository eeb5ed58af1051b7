add_program(member LIBRARY OBJECT SOURCES member.cpp LINK test_scene)

# add_member(NAME [NEEDED...]). -Bsymbolic keeps each copy's calls within its own module.
function(add_member name)
  add_program(member_${name} LIBRARY SHARED LINK member -Wl,-Bsymbolic,--no-as-needed ${ARGN} ${on_mesa})
  set_target_properties(member_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

add_member(hud)
add_member(video)
add_member(toolkit)
add_member(backend member_toolkit)
add_member(plug member_toolkit)
add_member(orbit_core)
add_member(orbit_scene member_orbit_core)

add_program(scripted_game SOURCES game.cpp LINK member ${on_mesa})
add_program(swap_hook LIBRARY MODULE SOURCES swap_hook.cpp LINK test_cases GL)
