"""The command line."""

import argparse
import gc
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from r2gen import __version__, backends, diff, output
from r2gen.backends import json_model
from r2gen.diagnostics import UserError
from r2gen.frontend import shapes, syntax
from r2gen.load import load

EXIT_FINDING = 1
"""The output is stale, or the ABI broke."""
EXIT_ERROR = 2


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # A run builds one large tree and exits; collecting meanwhile would only rescan it again and again.
    gc.disable()
    try:
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except UserError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        # The reader has seen enough. Keep the interpreter's last flush from complaining as well.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"{error.filename or 'r2gen'}: error: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        print("r2gen: interrupted", file=sys.stderr)
    finally:
        gc.enable()
    return EXIT_ERROR


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="r2gen",
        description="Turns a YAML description of a syscall ABI into bindings, layout checks and a reference.",
        epilog="Exit status: 0 on success, 1 for stale output or a breaking change, 2 for an error.",
    )
    parser.add_argument("--version", action="version", version=f"r2gen {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, run: object, summary: str, *specs: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        subparser.set_defaults(run=run)
        for spec in specs:
            subparser.add_argument(spec, metavar=spec.upper(), type=Path, help="a spec file")
        return subparser

    command(
        "generate", _generate, "write the outputs that changed, and remove those that are gone", "spec"
    ).add_argument("--out", metavar="DIR", type=Path, required=True, help="the output folder")
    command("check", _check, "validate a spec, and change nothing", "spec").add_argument(
        "--out", metavar="DIR", type=Path, help="also fail if this output folder is not current"
    )
    command("diff", _diff, "list the ABI changes between two specs, and fail on a break", "old", "new")
    command("model", _model, "print the resolved model as JSON", "spec")
    command("schema", _schema, "print the JSON Schema of the spec format, for editors")
    return parser


def _generate(options: argparse.Namespace) -> int:
    changes = output.plan(backends.render(load(options.spec)), options.out)
    output.apply(changes, options.out)
    if changes.writes or changes.removals:
        print(f"{options.out}: {len(changes.writes)} written, {len(changes.removals)} removed")
    else:
        print(f"{options.out}: up to date")
    return 0


def _check(options: argparse.Namespace) -> int:
    abi = load(options.spec)
    if options.out:
        changes = output.plan(backends.render(abi), options.out)
        stale = [f"{path}: {'out of date' if path.exists() else 'missing'}" for path in changes.writes]
        stale += [f"{path}: no longer generated" for path in changes.removals]
        if stale:
            print(
                *stale, f"run: r2gen generate {options.spec} --out {options.out}", sep="\n", file=sys.stderr
            )
            return EXIT_FINDING
    print(f"{options.spec}: valid, with {len(abi.calls)} calls and {len(abi.structs)} structs")
    return 0


def _diff(options: argparse.Namespace) -> int:
    changes = diff.compare(load(options.old), load(options.new))
    print(diff.summary(changes))
    return EXIT_FINDING if any(change.is_breaking for change in changes) else 0


def _model(options: argparse.Namespace) -> int:
    sys.stdout.write(json_model.dumps(load(options.spec)))
    return 0


def _schema(_: argparse.Namespace) -> int:
    print(json.dumps(shapes.json_schema(syntax.Spec), indent=2))
    return 0
