"""arcprof for Bazel 7 or later.  Copy this file into the project; doc/build-systems.md has the lines."""

_DEFINITIONS = '''
def arcprof(profile):
    """Return the attributes that optimise a cc_library or cc_binary by the profile with this label."""
    if not {is_found}:
        return {{}}
    plugin = Label("//:arcprof.so")
    flags = ["-fplugin=$(location %s)" % plugin, "-fplugin-arg-arcprof-use=$(location %s)" % profile]
    return dict(
        copts = flags,
        linkopts = flags,
        additional_compiler_inputs = [plugin, profile],
        additional_linker_inputs = [plugin, profile],
    )
'''

def _find_plugin(context):
    tool = context.which("arcprof")
    if not tool:
        return None, "arcprof is not installed"
    compiler = context.getenv("CC", "gcc")
    asked = context.execute([tool, "flags", "block-table", "--lines", "--optional", "--cc", compiler])
    if not asked.stdout:
        return None, asked.stderr.strip().removeprefix("arcprof: the profile is not used: ")
    return asked.stdout.splitlines()[0].removeprefix("-fplugin="), None

def _repository(context):
    plugin, obstacle = _find_plugin(context)
    if plugin:
        context.symlink(plugin, "arcprof.so")
    elif context.getenv("ARCPROF_REQUIRED", "0") != "0":
        fail(obstacle)
    else:
        print("arcprof: the profile is not used: " + obstacle)
    context.file("BUILD", 'exports_files(glob(["arcprof.so"], allow_empty = True))\n')
    context.file("defs.bzl", _DEFINITIONS.format(is_found = bool(plugin)))

arcprof_repository = repository_rule(_repository, local = True, configure = True, environ = ["PATH"])
