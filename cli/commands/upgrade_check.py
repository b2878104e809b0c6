"""`fracas upgrade-check`: which live fights this installation would have to park."""

import asyncio
import json
from collections.abc import Mapping
from typing import Annotated

import typer

from fracas.actors.watchdog import limiting_mode_calls
from fracas.cli.options import JsonOption
from fracas.clients.terminal.text import harmless
from fracas.engine import FracasError
from fracas.engine.mode import AnyMode
from fracas.engine.registry import chosen_modes, installed_versions
from fracas.store import fights, replay
from fracas.store.databases import open_store
from fracas.store.query import StoreUnavailable


def upgrade_check(
    db: Annotated[
        str, typer.Option(envvar="FRACAS_DB", help="The database, which a server may be using.")
    ] = "fracas.db",
    modes: Annotated[
        str | None, typer.Option(envvar="FRACAS_MODES", help="The --modes that will be served.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the live fights that this installation could not carry on. It changes nothing.

    Example: fracas upgrade-check --db fracas.db
    """
    served = {mode.name for mode in chosen_modes(modes)}
    versions = {key: mode for key, mode in installed_versions().items() if mode.name in served}
    with limiting_mode_calls():
        live, causes = asyncio.run(_check(db, versions))
    for fight, cause in causes.items():
        row = {"fight": fight, "cause": cause}
        print(json.dumps(row) if as_json else harmless(f"{fight}  {cause}"))
    if causes:
        raise FracasError(f"{len(causes)} of {live} live fights could not carry on")
    if not as_json:
        print(f"This installation can carry on every live fight ({live} checked).")


async def _check(
    db: str, versions: Mapping[tuple[str, int], AnyMode]
) -> tuple[int, dict[str, str]]:
    """How many fights are live, and the cause for each that could not carry on."""
    causes = {}
    async with open_store(db, to_read=True) as store:
        live = await store.read(fights.unfinished_ids())
        for fight in live:
            try:
                if gathered := await replay.gather(store, fight):
                    header, entries = gathered
                    steps = map(replay.Step.of, entries)
                    verdict, detail = replay.verify(header, steps, versions)
                    if verdict != "verified":
                        causes[fight] = f"{verdict}: {detail}"
            except StoreUnavailable:
                raise
            except FracasError as error:
                causes[fight] = str(error)
    return len(live), causes
