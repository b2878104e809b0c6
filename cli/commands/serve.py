"""`fracas serve`. It has an option for each setting, which is also a `FRACAS_` variable."""

from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from fracas.server.settings import Setting, declared


def serve(**flags: Any) -> None:
    """Run the server.

    Example: fracas serve --db fights.db --turn-seconds 20 --demo
    """
    # Imported here, so that the other commands start without the server's libraries.
    from fracas.server.process import run

    run(flags)


def _refuse_nan(value: Any) -> Any:
    if value != value:
        raise typer.BadParameter("nan is not a number")
    return value


def _parameter(setting: Setting) -> Parameter:
    option = typer.Option(
        **vars(setting.flag),
        rich_help_panel=setting.heading,
        case_sensitive=False,
        callback=_refuse_nan,
    )
    annotation = Annotated[setting.type, option]  # type: ignore[name-defined]
    return Parameter(
        setting.name, Parameter.KEYWORD_ONLY, default=setting.default, annotation=annotation
    )


# Typer reads a command's options from its signature.
vars(serve)["__signature__"] = Signature([_parameter(setting) for setting in declared()])
