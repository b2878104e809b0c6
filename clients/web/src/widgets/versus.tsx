import type { ComponentChildren } from "preact";
import { Icon } from "../art/icon.tsx";
import type { Scene } from "../fight/scene.ts";
import { Name } from "./name.tsx";

interface Props {
  scene: Scene;
  mine?: number;
  children: ComponentChildren;
}

/** The two sides' banners across the top of a stage, with the turn or round between them. */
export function Versus({ scene, mine, children }: Props) {
  const [left, right] = scene.sides.map(({ side, name, bot, autopilot }) => (
    <span key={side} class={`banner side-${side}`}>
      {scene.result?.winner === side && <Icon name="crown" label="Winner" />}
      {(bot || autopilot) && <Icon name="robot" label={bot ? "Bot" : "On autopilot"} />}
      <Name>{name}</Name>
      {side === mine && <span class="tag">You</span>}
    </span>
  ));
  return (
    <div class="versus">
      {left}
      <span class="count">{children}</span>
      {right}
    </div>
  );
}
