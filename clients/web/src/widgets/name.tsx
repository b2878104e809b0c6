import type { Scene } from "../fight/scene.ts";
import { teamOf, teamsOf } from "../fight/teams.ts";
import { classes } from "./words.ts";

/** Somebody's text, isolated so that right-to-left letters cannot reorder what is around it. */
export function Name({ children, tint }: { children: string; tint?: string }) {
  return <bdi class={classes("name", tint)}>{children}</bdi>;
}

/** The class that colours a side's team. With more than two teams, colours would not tell them apart. */
export function tintOf({ sides }: Pick<Scene, "sides">, side: number | null): string | undefined {
  const own = side === null ? undefined : sides[side];
  return own && teamsOf(sides).length === 2 ? `side-${teamOf(own)}` : undefined;
}

export function SideName({ scene, side }: { scene: Pick<Scene, "sides">; side: number }) {
  return <Name tint={tintOf(scene, side)}>{scene.sides[side]?.name ?? "?"}</Name>;
}
