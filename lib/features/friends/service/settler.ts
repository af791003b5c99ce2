import type { Clock } from "../../../base/async/clock.ts";
import { MAX_ACK_ITEMS } from "../../../protocol/wire/limits.ts";
import type { ItemName } from "../../../protocol/wire/requests.ts";
import { IDLE, Lane } from "./lane.ts";
import { MAX_UNSETTLED } from "./limits.ts";
import type { Reply } from "./take_item.ts";
import { FriendsError } from "./types.ts";

/** An item whose effect is saved. */
export interface Taken {
  name: ItemName;
  reply?: Reply;
}

/**
 * Deletes taken items from the relay, apart from the stream, so that a flood which uses up our rate
 * does not hold up reading. A reply waits for its item's deletion: asked for a dropped letter any
 * sooner, the sender would post a copy that the relay takes for the one it holds.
 */
export class Settler {
  readonly lane: Lane;
  readonly #waiting: Taken[] = [];

  constructor(
    actions: { delete(items: ItemName[]): Promise<void>; reply(reply: Reply): void },
    clock: Clock,
  ) {
    this.lane = new Lane(async () => {
      const batch = this.#waiting.slice(0, MAX_ACK_ITEMS);
      if (batch.length === 0) return IDLE;
      await actions.delete(batch.map(({ name }) => name));
      this.#waiting.splice(0, batch.length);
      for (const { reply } of batch) if (reply) actions.reply(reply);
      return 0;
    }, clock);
  }

  add(taken: Taken[]): void {
    if (this.#waiting.length + taken.length > MAX_UNSETTLED) {
      throw new FriendsError("The relay keeps sending items and will not delete them.");
    }
    this.#waiting.push(...taken);
    this.lane.wake();
  }
}
