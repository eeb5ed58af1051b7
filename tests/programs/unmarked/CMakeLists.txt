foreach(level O0 O2)
  add_program(sdk_backend_${level} LIBRARY SHARED SOURCES backend.cpp OPTIONS -${level} LINK GL)
  add_program(sdk_${level} LIBRARY SHARED SOURCES sdk.cpp OPTIONS -${level}
              LINK glstatewatch::markers sdk_backend_${level} GL)
  add_program(unmarked_host_${level} LIBRARY OBJECT SOURCES host.cpp late_leak.cpp OPTIONS -${level}
              LINK test_scene)
  add_program(shared_host_${level} LINK unmarked_host_${level} sdk_${level} ${on_mesa})
  add_program(static_host_${level} SOURCES sdk.cpp backend.cpp OPTIONS -${level}
              LINK unmarked_host_${level} ${on_mesa})

  set(plugin LIBRARY MODULE SOURCES plugin.cpp OPTIONS -${level} -fvisibility=hidden)
  add_program(plugin_${level} ${plugin} LINK GL)
  add_program(stripped_${level} ${plugin} LINK GL -s)
endforeach()

add_program(no_unwind_tables LIBRARY MODULE SOURCES plugin.cpp LINK GL
            OPTIONS -O2 -g0 -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables)
