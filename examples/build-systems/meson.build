# meson setup out -Darcprof=generate && ninja -C out && out/topwords *.c
# meson configure out -Darcprof=use && ninja -C out
project('topwords', 'c', default_options: ['buildtype=release'])

if get_option('arcprof') != 'off'
  ask = [find_program('arcprof'), 'flags', get_option('arcprof'),
         meson.project_source_root() / 'topwords.profdb', '--lines',
         '--cc', ' '.join(meson.get_compiler('c').cmd_array())]
  add_project_arguments(run_command(ask, '--cflags', check: true).stdout().strip().split('\n'), language: 'c')
  add_project_link_arguments(run_command(ask, '--ldflags', check: true).stdout().strip().split('\n'), language: 'c')
endif

executable('topwords', 'main.c', 'table.c')
