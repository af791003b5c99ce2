/** Reading and changing an agent's queue. */
import * as z from "zod";
import { MAX_QUEUED_PROMPTS } from "../../../base/limits.ts";
import * as checked from "../../../base/text/checked.ts";
import { anAgent, command, CONTROL, owners } from "../../callers/command.ts";
import type { LifecycleHost } from "../host.ts";

const anItem = anAgent.extend({ item: checked.Uuid });
/** An agent must not release what it may have written into the database for the owner's eyes. */
const OWNER_OR_ITS_SHELL = { owner: "yes", shell: "own" } as const;

export function queueCommands({ agents, queues }: Pick<LifecycleHost, "agents" | "queues">) {
  const queueOf = (id: string) => queues.of(agents.get(id));
  return {
    "queue.list": command({
      wants: "read an agent's queue",
      access: CONTROL,
      target: "id",
      args: anAgent,
      run: ({ id }) =>
        queueOf(id).view.map(({ preview: _, ...item }) => ({
          ...item,
          text: queueOf(id).textOf(item.id),
        })),
    }),
    "queue.release": command({
      wants: "change an agent's queue",
      access: OWNER_OR_ITS_SHELL,
      target: "id",
      args: anItem,
      run: ({ id, item }) => queueOf(id).release(item),
    }),
    "queue.remove": command({
      wants: "change an agent's queue",
      access: OWNER_OR_ITS_SHELL,
      target: "id",
      args: anItem,
      run: ({ id, item }) => queueOf(id).remove(item),
    }),
    /** `place` counts from 0. */
    "queue.move": owners(
      "reorder a queue",
      anItem.extend({ place: z.int().min(0).max(MAX_QUEUED_PROMPTS) }),
      ({ id, item, place }) => queueOf(id).move(item, place),
    ),
  };
}
