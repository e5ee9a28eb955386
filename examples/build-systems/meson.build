# meson setup out -Darcprof=generate && ninja -C out && out/topwords *.c
# meson configure out -Darcprof=use && ninja -C out
project('topwords', 'c', default_options: ['buildtype=release'])

arcprof = find_program('arcprof', required: get_option('arcprof_required'))
if not arcprof.found()
  warning('arcprof is not installed, so the profile is not used')
elif get_option('arcprof') != 'off'
  asked = run_command(arcprof, 'flags', get_option('arcprof'), meson.project_source_root() / 'topwords.profdb',
                      '--lines', '--or-into', meson.project_build_root() / 'arcprof-counts',
                      get_option('arcprof_required') ? [] : '--optional',
                      '--cc', ' '.join(meson.get_compiler('c').cmd_array()), check: true)
  if asked.stderr() != ''
    message(asked.stderr().strip())
  endif
  if asked.stdout() != ''
    add_project_arguments(asked.stdout().strip().split('\n'), language: ['c', 'cpp'])
    add_project_link_arguments(asked.stdout().strip().split('\n'), language: ['c', 'cpp'])
  endif
endif

executable('topwords', 'main.c', 'table.c')
