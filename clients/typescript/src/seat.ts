import type { FightEvent } from "./messages.ts";
import type { Side } from "./protocol.generated.ts";

/** Which side is the player's, and whether it can still act: all that the SDK reads in events. */
export class Seat {
  side: number | undefined;
  out = false;
  private readonly seen = new Set<unknown>();
  /** The side's fighters that are not yet defeated. */
  private readonly alive = new Set<unknown>();

  constructor(private readonly player: string | null) {}

  find(sides: readonly Side[]): void {
    if (this.player) this.side = sides.find((side) => side.player === this.player)?.side;
  }

  track(event: FightEvent): void {
    if (event.type === "fight_started") {
      this.find(event.sides as Side[]);
      const { fighters } = event.state as { fighters: { id: string; side: number }[] };
      for (const { id, side } of fighters) this.add(id, side === this.side);
    } else if (event.type === "defeated") {
      if (this.alive.delete(event.fighter)) this.out ||= this.alive.size === 0;
    } else if (event.type === "forfeited") {
      this.out ||= event.side === this.side;
    } else if (typeof event.fighter === "string" && !this.seen.has(event.fighter)) {
      // A new fighter joins the side of the one named as `by` in the first event about it.
      this.add(event.fighter, this.alive.has(event.by));
    }
  }

  private add(fighter: string, own: boolean): void {
    this.seen.add(fighter);
    if (own) this.alive.add(fighter);
  }
}
