"""arcprof for Bazel 7 or later.  Copy this file into the project; doc/build-systems.md has the lines."""

_DEFINITIONS = '''
def arcprof_optimize(rule, profile, **attributes):
    """Declare a cc_library or cc_binary that is optimised by the profile with this label."""
    plugin, runtime, counts = Label("//:arcprof.so"), Label("//:libarcprof.a"), {counts}
    argument = "generate=" + counts if counts else "use=$(location %s)" % profile
    flags = ["-fplugin=$(location %s)" % plugin, "-fplugin-arg-arcprof-" + argument]
    added = dict(
        copts = flags,
        linkopts = flags + (["-Wl,-u,__arcprof_start", "$(location %s)" % runtime, "-lpthread"] if counts else []),
        additional_compiler_inputs = [plugin] if counts else [plugin, profile],
        additional_linker_inputs = [plugin, runtime if counts else profile],
    )
    for name in added if {is_found} else []:
        attributes[name] = added[name] + attributes.get(name, [])
    rule(**attributes)
'''

def _find_plugin(context):
    tool = context.which("arcprof")
    if not tool:
        return None, "arcprof is not installed"
    compiler = context.getenv("CC", "gcc")
    asked = context.execute([tool, "flags", "block-table", "--lines", "--optional", "--cc", compiler])
    if asked.return_code:
        fail(asked.stderr)
    if not asked.stdout:
        return None, asked.stderr.strip().removeprefix("arcprof: the profile is not used: ")
    return asked.stdout.splitlines()[0].removeprefix("-fplugin="), None

def _repository(context):
    mode = context.getenv("ARCPROF_MODE", "use")
    if mode not in ("use", "generate", "off"):
        fail("ARCPROF_MODE is '%s'; it may be use, generate or off" % mode)
    plugin, obstacle = (None, None) if mode == "off" else _find_plugin(context)
    if plugin:
        context.symlink(plugin, "arcprof.so")
        context.symlink(plugin.removesuffix("arcprof.so") + "libarcprof.a", "libarcprof.a")
    elif obstacle and (mode == "generate" or context.getenv("ARCPROF_REQUIRED", "0") != "0"):
        fail(obstacle)
    elif obstacle:
        print("arcprof: the profile is not used: " + obstacle)
    counts = "'%s/arcprof-counts'" % str(context.workspace_root).replace("$", "$$").replace("'", "'\\''")
    context.file("BUILD", 'exports_files(glob(["*arcprof.*"], allow_empty = True))\n')
    context.file("defs.bzl", _DEFINITIONS.format(is_found = bool(plugin), counts = repr(counts if mode == "generate" else None)))

arcprof_repository = repository_rule(_repository, local = True, configure = True, environ = ["PATH"])
