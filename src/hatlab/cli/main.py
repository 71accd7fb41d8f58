"""The command's entry point: it builds each command from its declaration, and turns errors into statuses."""

import inspect
import json
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import hatlab
from hatlab.cli.output import answer, give_up_stdout, set_encodings
from hatlab.commands.declaring import COMMANDS, Argument, Command
from hatlab.render.terminal import harmless
from hatlab.runtime.errors import HatlabError, InputError, LimitError, fault
from hatlab.runtime.files import same_file
from hatlab.runtime.signals import ENDINGS, stopping_once
from hatlab.runtime.workers import starting_cold

_PLOT = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the answer in a PNG, SVG or PDF file.")
]
_JSON = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]

_BAD_INPUT, _PAST_A_LIMIT, _FAULT, _INTERRUPTED = 2, 3, 70, 130


def _for_typer(command: Command) -> Callable[..., None]:
    """A function with the signature that Typer reads."""
    has_result = inspect.signature(command.function).return_annotation is not None
    readers = {each.parameter.name: each.option.read for each in command.arguments}

    def run(as_json: bool = False, plot: Path | None = None, **typed: Any) -> None:
        def call() -> Any:
            given = {name: value for name, value in typed.items() if value is not None}
            return command.function(
                **{name: read(value) if (read := readers[name]) else value for name, value in given.items()}
            )

        if plot and (out := typed.get("out")) and same_file(out, plot):
            raise InputError(f"{plot}: --out and --plot are the same file. Give one of them another name")
        if has_result:
            answer(call, as_json, plot)
        else:
            call()

    parameters = [*map(_parameter, command.arguments)]
    parameters += [_keyword("plot", _PLOT, None)] if command.draws else []
    parameters += [_keyword("as_json", _JSON, False)] if has_result else []
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(argument: Argument) -> inspect.Parameter:
    parameter, option, typed = argument
    default = None if parameter.default == () else parameter.default
    if parameter.kind is parameter.KEYWORD_ONLY:
        # Left to itself, Typer would give a switch that is off a second flag that leaves it off.
        flags = option.flags or ([f"--{parameter.name.replace('_', '-')}"] if default is not True else [])
        declared = typer.Option(*flags, metavar=option.metavar, help=option.help)
    else:
        declared = typer.Argument(metavar=option.metavar, help=option.help)
    return _keyword(parameter.name, Annotated[typed, declared], default)


def _keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


app = typer.Typer(
    help="A workbench for hat and prisoner puzzles. Start with: hatlab list",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _name in hatlab._COMMANDS:
    getattr(hatlab, _name)  # which declares it
for _command in COMMANDS.values():
    app.command(_command.name, help=_command.help)(_for_typer(_command))


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"hatlab {metadata.version('hatlab')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    sys.set_int_max_str_digits(0)
    set_encodings()
    try:
        with stopping_once(*ENDINGS), starting_cold():
            status = app(prog_name="hatlab", standalone_mode=False)
        sys.stdout.flush()
    except HatlabError as error:
        _fail(str(error), _PAST_A_LIMIT if isinstance(error, LimitError) else _BAD_INPUT)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "hatlab")
        _fail(f"{error.format_message()} See {command} --help", _BAD_INPUT)
    except OSError as error:
        give_up_stdout()
        _fail(f"input or output failed: {error}", _BAD_INPUT)
    except MemoryError:
        _fail("out of memory. Try a smaller size", _PAST_A_LIMIT)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:
            traceback.print_exc()
        _fail(f"{fault(error)}. Please report it; PYTHONDEVMODE=1 shows the details", _FAULT)
    if status == _INTERRUPTED:
        _fail("interrupted", status)
    sys.exit(status or 0)


def _fail(message: str, status: int) -> NoReturn:
    if "--json" in sys.argv:
        print(json.dumps({"error": message}), flush=True)
    print(f"hatlab: {harmless(message)}", file=sys.stderr)
    sys.exit(status)
