import type { FightEvent } from "./messages.ts";
import type { Side } from "./protocol.generated.ts";

/** Which side is the player's, and whether it can still act: all that the SDK reads in events. */
export class Seat {
  side: number | undefined;
  out = false;
  private readonly standing = new Set<unknown>();

  constructor(private readonly player: string | null) {}

  find(sides: readonly Side[]): void {
    if (this.player) this.side = sides.find((side) => side.player === this.player)?.side;
  }

  track(event: FightEvent): void {
    switch (event.type) {
      case "fight_started": {
        this.find(event.sides as Side[]);
        const { fighters } = event.state as { fighters: { id: string; side: number }[] };
        for (const { id, side } of fighters) if (side === this.side) this.standing.add(id);
        break;
      }
      case "summoned":
        if (this.standing.has(event.by)) this.standing.add(event.fighter);
        break;
      case "defeated":
        if (this.standing.delete(event.fighter)) this.out ||= this.standing.size === 0;
        break;
      case "forfeited":
        this.out ||= event.side === this.side;
        break;
    }
  }
}
