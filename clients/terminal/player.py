"""`fracas play`: find the player a fight, or return to the one that it is in, and play it."""

import asyncio
from contextlib import suppress
from typing import NoReturn, cast, get_args

from rich.text import Text

from fracas.clients import Client, LiveFight, Prompt, ServerError
from fracas.clients.results import result_for
from fracas.clients.sdk.changes import Changes
from fracas.clients.terminal.clocks import duration
from fracas.clients.terminal.command_line import CommandLine, Quit
from fracas.clients.terminal.fight_view import FightView, transcribe_link
from fracas.clients.terminal.layout import in_columns, indented, padded, page_of, rule
from fracas.clients.terminal.lobby import FightRequest, LobbyScreen
from fracas.clients.terminal.screen import Screen
from fracas.clients.terminal.tasks import first_completed
from fracas.clients.terminal.text import life_bar, ordinal, side_name
from fracas.clients.terminal.tournament_lobby import TournamentLobby
from fracas.engine import Event, FracasError
from fracas.engine.errors import unknown
from fracas.net.wire.requests import EmoteName

EMOTES = get_args(EmoteName)
PANEL_LINES = 5
RATING_SECONDS = 3.0


async def play(screen: Screen, client: Client, request: FightRequest) -> None:
    with suppress(Quit):
        await first_completed(
            _find_and_fight(CommandLine(screen), client, request), transcribe_link(screen, client)
        )


async def _find_and_fight(command_line: CommandLine, client: Client, request: FightRequest) -> None:
    modes = {row.mode: row for row in await client.modes()}
    if request.mode not in modes:
        raise FracasError(unknown("mode", request.mode, modes))
    if request.tournament:
        lobby = TournamentLobby(command_line, client, request, modes[request.mode])
        async for match in lobby.fights(request.tournament):
            await Controls(command_line, client, match, f"you are {client.welcome.name}").play()
        return
    if fight := await _fight_to_resume(client, request):
        command_line.screen.transcribe([Text("Returning to your fight.")])
        caption = f"resumed as {client.welcome.name}"
    else:
        fight = await LobbyScreen(command_line, client, request, modes[request.mode]).find_fight()
        caption = f"you are {client.welcome.name}"
    await Controls(command_line, client, fight, caption).play()


async def _fight_to_resume(client: Client, request: FightRequest) -> LiveFight | None:
    """The one that is named, or else the newest, of this mode if there is one."""
    seats = [each for each in client.welcome.fights if not (each.ended or request.new)]
    if request.fight:
        if all(each.fight != request.fight for each in client.welcome.fights):
            raise FracasError(f"{client.welcome.name} does not play in a live fight of that id")
        return await client.watch(request.fight)
    # An id begins with its fight's time.
    for seat in sorted(seats, key=lambda s: (s.mode == request.mode, s.fight), reverse=True):
        fight = await client.watch(seat.fight)
        if not (fight.out or fight.result):
            return fight
        await fight.unwatch()
    return None


class Controls:
    """The player's side of one fight."""

    def __init__(
        self, command_line: CommandLine, client: Client, fight: LiveFight, caption: str
    ) -> None:
        self._command_line = command_line
        self._screen = command_line.screen
        self._client = client
        self._fight = fight
        self._fight_view = FightView(self._screen, client, fight, caption)
        self._drawing = self._fight_view.narrator.drawing
        self._shown_prompt: Prompt | None = None
        self._menu: list[Text] = []
        self._full_clock_ms = 1
        self._changes = Changes()

    async def play(self) -> None:
        screen = self._screen
        self._command_line.reset()
        screen.layout = self._layout
        screen.exit_lines = self._ways_back()
        screen.transcribe(
            [Text(f"Fight {self._fight.id}. Commands: auto, say, mute, forfeit, quit.")]
        )
        ended = await first_completed(self._follow(), self._take_commands(), self._show_emotes())
        screen.exit_lines = [*self._fight_view.picture(), Text(), *list(screen.log)[-3:]]
        result = [await self._result(ended), Text(f"Replay: fracas watch {self._fight.id}", "dim")]
        result.append(Text(f"Rematch: fracas play {self._fight.scene.mode} --rematch", "dim"))
        screen.exit_lines += result
        screen.transcribe(result)

    def _ways_back(self) -> list[Text]:
        live = {each.fight: each.mode for each in self._client.welcome.fights if not each.ended}
        live[self._fight.id] = self._fight.scene.mode
        if len(live) == 1:
            return [Text("Your fight goes on. Run the same command to return to it.")]
        ways = (f"  fracas play {mode} --fight {fight}" for fight, mode in live.items())
        return [Text(line) for line in ("Your fights go on. To return to one:", *ways)]

    @property
    def _prompt(self) -> Prompt | None:
        return self._shown_prompt if self._shown_prompt and self._shown_prompt.open else None

    @property
    def _on_autopilot(self) -> bool:
        side = self._fight.side
        return side is not None and bool(self._fight.scene.sides[side].get("autopilot"))

    async def _follow(self) -> Event:
        """Show all the events so far before showing a prompt."""
        fight, moments, shown = self._fight, self._fight.events(), 0
        private, offline = None, set[int]()
        while True:
            while shown < fight.seq:
                self._fight_view.show(await anext(moments))
                shown += 1
            if fight.result:
                return fight.result
            if fight.private != private:
                private = fight.private
                self._screen.transcribe(self._fight_view.private(self._screen.width))
            for side in sorted(fight.offline ^ offline):
                news = " is back." if side in offline else " is offline."
                self._screen.add_to_log(Text.assemble(side_name(fight.scene, side), news))
            offline = set(fight.offline)
            if not self._prompt and fight.open_prompts:
                self._show_prompt(fight.open_prompts[0])
            self._changes.notify()
            self._screen.refresh()
            await fight.changed()

    async def _show_emotes(self) -> NoReturn:
        emotes = self._fight.emotes()
        while True:
            said = await anext(emotes)
            name = self._fight.scene.sides[said.side]["name"]
            self._screen.add_to_log(Text(f"{name} says: {said.emote}", "cyan"))

    def _show_prompt(self, prompt: Prompt) -> None:
        scene, drawing, turn = self._fight.scene, self._drawing, prompt.turn
        self._shown_prompt = prompt
        self._full_clock_ms = max(self._full_clock_ms, prompt.ms_left)
        self._menu = [Text(line) for line in drawing.commands] or [
            Text.assemble((f"{number} ", "bold yellow"), drawing.choice(scene, turn, action))
            for number, action in enumerate(prompt.legal, 1)
        ]
        self._command_line.reset()
        question = Text.assemble(self._whose_turn(prompt), f", {duration(prompt.ms_left)} left")
        panel = self._panel(prompt, self._screen.width)
        self._screen.transcribe([*self._fight_view.picture(turn), question, *panel])

    async def _take_commands(self) -> NoReturn:
        while (line := await self._command_line.read_line()) is not None:
            try:
                await self._run_command(line)
            except ServerError as error:
                self._command_line.show_error(error.message)
        if not (self._fight.out or self._fight.result):
            with suppress(ServerError):  # The fight may end first.
                await self._fight.autopilot(True)
        while True:
            await self._changes.next()

    async def _run_command(self, line: str) -> None:
        match line.casefold().split():
            case []:
                pass
            case ["say", emote] if emote in EMOTES:
                await self._fight.emote(cast(EmoteName, emote))
            case ["say", *_]:
                self._command_line.show_error(f"say one of: {', '.join(EMOTES)}")
            case ["mute"]:
                self._fight.muted = not self._fight.muted
                self._screen.add_to_log(
                    Text(f"Emotes are {'off' if self._fight.muted else 'on'}.", "dim")
                )
            case ["forfeit"]:
                await self._fight.forfeit()
            case ["auto" | "autopilot"]:
                await self._fight.autopilot(not self._on_autopilot)
            case ["auto" | "autopilot", "on" | "off" as switch]:
                await self._fight.autopilot(switch == "on")
            case _:
                await self._act(line)

    async def _act(self, line: str) -> None:
        if not self._screen.full:  # Piped moves wait for their turns.
            await self._changes.until(lambda: self._prompt)
        if not (prompt := self._prompt):
            self._command_line.show_error("it is not your turn")
            return
        try:
            action = self._drawing.command(self._fight.scene, prompt.turn, line)
        except FracasError as error:
            self._command_line.show_error(error)
            return
        if not await prompt.act(action):
            self._command_line.show_error("too late: that turn has been played for you")

    async def _result(self, ended: Event) -> Text:
        if ended["reason"] == "aborted" or self._fight.side is None:
            return Text("No result.", "bold")
        word, place, teams = result_for(self._fight.scene.sides, ended, self._fight.side)
        line = {
            "won": Text("You win!", "bold green"),
            "drew": Text("You draw.", "bold"),
            "lost": Text("You lose.", "bold red"),
            "placed": Text(f"You finish {ordinal(place)} of {teams}.", "bold"),
        }[word]
        if ended["rated"]:
            with suppress(FracasError, TimeoutError):  # The result stands without it.
                async with asyncio.timeout(RATING_SECONDS):
                    row, side = await self._fight.row(), self._fight.side
                    if row.rating_changes and row.ratings and row.ratings[side] is not None:
                        line.append(
                            f" Rating {row.rating_changes[side]:+}, now {row.ratings[side]}."
                        )
        return line

    def _layout(self, width: int, height: int) -> list[Text]:
        if prompt := self._prompt:
            clock = life_bar(prompt.ms_left, self._full_clock_ms, 15)
            heading = Text.assemble(
                self._whose_turn(prompt), "  ", clock, f" {duration(prompt.ms_left)}"
            )
            panel = page_of(self._panel(prompt, width), self._command_line.page, PANEL_LINES)
        else:
            heading, panel = Text(self._why_idle(), "dim"), []
        auto = "take the controls back" if self._on_autopilot else "let the autopilot play"
        hints = ("auto", auto), ("say", "gg"), ("forfeit", "give up"), ("quit", "leave")
        footer = self._command_line.footer(width, *hints)
        below = [rule(width, heading), *padded(panel, PANEL_LINES), *footer]
        turn = prompt.turn if prompt else None
        return [*self._fight_view.lines(width, height - len(below), turn), *below]

    def _panel(self, prompt: Prompt, width: int) -> list[Text]:
        advice = self._drawing.advice(self._fight.scene, prompt.turn)
        return indented([*in_columns(self._menu, width - 1), *([advice] if advice else [])])

    def _whose_turn(self, prompt: Prompt) -> Text:
        fighter = self._drawing.fighter(self._fight.scene, prompt.fighter)
        return Text.assemble(("Your turn: ", "bold yellow"), fighter)

    def _why_idle(self) -> str:
        if self._fight.parked:
            return "Paused while the game is updated. The clocks have stopped."
        if self._fight.out:
            return "You are out. Watch to the end, or quit."
        if self._on_autopilot:
            return "The autopilot is playing for you"
        return "Waiting for the others to play"
