"""`make bench`: Fracas beside Colyseus."""

import gc
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bench import peer, ratios, report
from bench.process import BUILD, PYTHON, build_of, pin_load_generator
from bench.scenarios import CONTENDERS, PY_SPY, SCENARIOS, Settings, take_sample
from fracas.engine import FracasError
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import load_content


def versus(
    scenarios: Annotated[list[str] | None, Argument(help=", ".join(SCENARIOS))] = None,
    only: Annotated[list[str] | None, Option(help=", ".join(CONTENDERS))] = None,
    rounds: Annotated[int, Option(min=1)] = 5,
    seconds: Annotated[float, Option(min=0.1, help="Measured in each run.")] = Settings.seconds,
    warm_up: Annotated[float, Option(min=0, help="Seconds before that.")] = Settings.warm_up,
    batch_ms: Annotated[
        int, Option(min=0, help="Between writes to spectators in fanout_busy, for all who batch.")
    ] = Settings.batch_ms,
    fights: Annotated[int, Option(min=1)] = Settings.fights,
    spectators: Annotated[int, Option(min=1)] = Settings.spectators,
    connections: Annotated[int, Option(min=20)] = Settings.connections,
    profile: Annotated[
        Path | None, Option(help="Profile Fracas: a flame graph if .svg, or else folded stacks.")
    ] = None,
    python: Annotated[
        Path, Option(exists=True, dir_okay=False, help="Measure the Fracas that this Python has.")
    ] = PYTHON,
    markdown: Annotated[bool, Option("--markdown", help="Print tables as Markdown.")] = False,
    output: Path = BUILD / "bench.json",
) -> None:
    """Run each server in turn on one core, with the load on another, and compare their costs.

    Example: make bench ARGS='turns --only fracas --rounds 1 --profile build/turns.svg'
    """
    if profile and not PY_SPY.exists():
        raise FracasError(f"--profile needs py-spy: {PY_SPY.with_name('pip')} install py-spy")
    settings = Settings(
        seconds, warm_up, batch_ms, fights, spectators, connections, profile, python
    )
    contenders = report.chosen(only, CONTENDERS, "contender")
    samples: dict[str, ratios.Rounds] = {
        scenario: {} for scenario in report.chosen(scenarios, SCENARIOS, "scenario")
    }
    build = build_of(python)
    machine = report.machine(build)
    if contenders != ["fracas"]:
        machine += f"; {peer.install()}"
        peer.check_rules(load_content(ArenaMode()))
    pin_load_generator()
    gc.disable()  # A pause here would count as a server's delay.
    for number in range(rounds):
        first = number % len(contenders)
        for scenario, taken in samples.items():
            for contender in contenders[first:] + contenders[:first]:
                # Idle guests never meet the code in which the two variants differ.
                if (scenario, contender) == ("memory", "batched") and "idiomatic" in contenders:
                    continue
                sample = take_sample(scenario, contender, settings)
                taken.setdefault(contender, []).append(sample)
                progress = f"{number + 1}/{rounds} {scenario} {contender}: {sample['value']:,.0f}"
                print(progress, file=sys.stderr)
                gc.collect()
    if "batched" in contenders and "idiomatic" in (idle := samples.get("memory", {})):
        idle["batched"] = idle["idiomatic"]

    shortfalls = list(ratios.shortfalls(samples))
    figures = {
        "ratios": ratios.against("idiomatic", samples),
        "ratios_batched": ratios.against("batched", samples),
        "shortfalls": shortfalls,
        "machine": machine,
        "settings": asdict(settings) | {"rounds": rounds},
        "samples": samples,
    }
    report.save(figures, output)
    print(f"{machine}. Medians of {rounds} rounds, with the least and the most.\n")
    report.print_table(ratios.header(build), ratios.rows(samples), markdown)
    report.print_table(ratios.DETAIL_HEADER, ratios.detail_rows(samples), markdown)
    for shortfall in shortfalls:
        print(f"- Short in {shortfall}.")


if __name__ == "__main__":
    report.run_command(versus)
