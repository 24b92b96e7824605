"""The rules for what agents keep by themselves."""

from hygiene.layouts.native.layout import Native
from hygiene.rules.context import Context, Output
from hygiene.rules.native import front_matter, limits, logs, repeats, scopes, structure, twins, unloaded


def native_files(context: Context) -> Output:
    if native := context.memory.find(Native):
        yield from unloaded.never_loaded(context, native)
        yield from scopes.scopes(context, native)
        yield from structure.broken_structure(native)
        yield from repeats.repeats(context, native)
        yield from repeats.repeated_index_lines(context, native)
        yield from twins.twins(context, native)
        yield from logs.old_logs(context, native)
        yield from limits.load_limits(context, native)
        yield from unloaded.dead_imports(context, native)
        yield from front_matter.front_matter(native)


def limits_alone(context: Context) -> Output:
    if native := context.memory.find(Native):
        yield from limits.load_limits(context, native)
