import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { FightScreen } from "../fight/screen.tsx";
import { FileScreen } from "../file/screen.tsx";
import { Home } from "../home/home.tsx";
import { LeaderboardScreen } from "../home/leaderboard.tsx";
import { FightsScreen, HistoryScreen } from "../home/records.tsx";
import { SetupScreen } from "../setup/setup.tsx";
import { TournamentsScreen } from "../tournament/list.tsx";
import { TournamentScreen } from "../tournament/screen.tsx";
import { Failed, Loading } from "../widgets/states.tsx";
import { latestError } from "./errors.ts";
import { Notices } from "./notices.tsx";
import { links, route } from "./route.ts";
import { viewer } from "./viewer.ts";

const TABS = [
  ["replays", "Replays", links.replays()],
  ["leaderboard", "Ranks", links.leaderboard()],
  ["history", "History", links.history()],
];

export function App() {
  const main = useRef<HTMLElement>(null);
  const here = route.value.join("/");
  const arrivedAt = useRef(here);
  useEffect(() => {
    if (arrivedAt.current === here) return;
    arrivedAt.current = here;
    latestError.value = undefined;
    main.current?.focus({ preventScroll: true });
  }, [here]);
  return (
    <>
      <header class="masthead">
        <a class="brand" href={links.home}>
          <img src="icon.svg" alt="" /> Fracas
        </a>
        <nav>
          {TABS.map(([screen, label, link]) => (
            <a
              key={screen}
              href={link}
              aria-current={route.value[0] === screen ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
      </header>
      <Notices />
      <main ref={main} tabIndex={-1}>
        {viewer.value ? <Screen key={here} /> : <Loading>Reaching the server</Loading>}
      </main>
    </>
  );
}

function Screen() {
  const [error] = useErrorBoundary(reportError);
  if (error) return <Failed title="This screen broke" error={error} />;
  const [screen, first, second] = route.value;
  if (screen === undefined) return <Home />;
  if (screen === "fight" && first) return <FightScreen id={first} />;
  if (screen === "play" && first) return <SetupScreen mode={first} code={second} />;
  if (screen === "replays") return <FightsScreen finished mode={first} />;
  if (screen === "file") return <FileScreen />;
  if (screen === "live") return <FightsScreen mode={first} />;
  if (screen === "leaderboard") return <LeaderboardScreen mode={first} />;
  if (screen === "tournaments") return <TournamentsScreen />;
  if (screen === "tournament" && first)
    return <TournamentScreen id={first} entering={second === "enter"} />;
  if (screen === "history") return <HistoryScreen of={first} />;
  return <Failed title="Nothing here" error="the address may have been cut short" />;
}
