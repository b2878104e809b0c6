"""A swarm's figures, so far or in the end, for programs and for people."""

from typing import Any

from rich.table import Table
from rich.text import Text

from fracas.clients.sdk.errors import printable
from fracas.clients.swarm.plan import Plan
from fracas.clients.swarm.tally import Tally
from fracas.clients.swarm.worker import Progress

BUSY_CPU_SHARE = 0.9
# The swarm's own loop lag adds to each latency that it measures. It warns above these bounds.
LATE_MS = 10
LATE_SHARE_OF_WAIT = 0.25


class Report:
    def __init__(self, plan: Plan, processes: int) -> None:
        self._plan = plan
        self._total = Tally()
        self._online = [0] * processes
        self._cpu_seconds = [0.0] * processes
        self._seconds = 0.0
        self._most_online = 0

    def add(self, process: int, progress: Progress) -> None:
        self._total.add(progress.tally)
        self._online[process] = progress.online
        self._cpu_seconds[process] += progress.tally.cpu_seconds
        self._seconds = max(self._seconds, progress.measured_seconds)
        self._most_online = max(self._most_online, sum(self._online))

    @property
    def failure(self) -> str | None:
        """Why a finished run does not pass."""
        total, plan = self._total, self._plan
        if total.errors or total.gaps:
            return f"the run had {total.errors.total()} errors and {total.gaps} gaps"
        if plan.bots and not total.turns:
            return "no turn was played: give more --bots or --seconds, or --versus bots"
        if not plan.bots and not total.spectator_events:
            return f"no event was seen: nobody is fighting in {plan.mode}"
        return None

    def figures(self) -> dict[str, Any]:
        total, plan = self._total, self._plan
        per_second = 1 / self._seconds if self._seconds else 0
        cpu_share = max(self._cpu_seconds) * per_second
        lag_ms = total.loop_lag.percentile_ms(99)
        p99_ms = total.latency.percentile_ms(99)
        too_late_ms = max(LATE_MS, (p99_ms or 0) * LATE_SHARE_OF_WAIT)
        warnings = []
        if cpu_share > BUSY_CPU_SHARE or (lag_ms or 0) > too_late_ms:
            warnings.append(
                f"the swarm itself is a bottleneck ({cpu_share:.0%} of a core, {lag_ms or 0:.0f} ms"
                " late at p99): give it more --workers, or cores of its own"
            )
        return {
            "mode": plan.mode,
            "bots": plan.bots,
            "spectators": plan.spectators,
            "connections": self._most_online,
            "seconds": round(self._seconds, 3),
            "turns": total.turns,
            "turns_per_second": round(total.turns * per_second, 1),
            "p50_ms": total.latency.percentile_ms(50),
            "p99_ms": p99_ms,
            "max_ms": total.latency.percentile_ms(100),
            "fights_played": total.fights_played,
            "player_events": total.player_events,
            "spectator_events": total.spectator_events,
            "resumes": total.resumes,
            "restarts": total.restarts,
            "errors": total.errors.total(),
            "errors_by_cause": dict(total.errors.most_common()),
            "gaps": total.gaps,
            "swarm_cpu_share": round(cpu_share, 3),
            "swarm_lag_p99_ms": lag_ms,
            "warnings": warnings,
        }

    def table(self) -> Table:
        figures, plan = self.figures(), self._plan
        waits = [(name, figures[f"{name}_ms"]) for name in ("p50", "p99", "max")]
        measured = f"{self._seconds:.0f} of {plan.seconds:g} s" if self._seconds else "ramping up"
        rows = {
            "measured": measured,
            "connections": f"{self._most_online:,} of {plan.bots + plan.spectators:,}",
            "turns": f"{figures['turns']:,} ({figures['turns_per_second']:,.0f} a second)",
            "act to ack": "  ".join(f"{name} {ms:,.1f} ms" for name, ms in waits if ms) or "-",
            "events": "{player_events:,} to bots, {spectator_events:,} to spectators".format(
                **figures
            ),
            "resumes": f"{figures['resumes']:,}",
            "swarm's CPU": f"{figures['swarm_cpu_share']:.0%} of a core",
        }
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", no_wrap=True)
        for label, value in rows.items():
            table.add_row(label, value)
        for fault in ("gaps", "errors"):
            table.add_row(fault, Text(f"{figures[fault]:,}", "red" if figures[fault] else "green"))
        for cause, count in self._total.errors.most_common(8):
            table.add_row("", Text(f"{count:,} × {printable(cause)}", "red"))
        for warning in figures["warnings"]:
            table.add_row("warning", Text(warning, "yellow"))
        return table
