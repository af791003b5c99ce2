/** Searching and reading agents' conversations, archived agents' too. */
import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { anAgent, owners } from "../../core/callers/command.ts";
import type { Feature, Needs } from "../../core/feature.ts";
import type { Channel } from "../../protocol/channel.ts";
import { linkOver } from "../../protocol/link.ts";
import {
  type Folders,
  MAX_QUERY_LENGTH,
  SERVICE_PROTOCOL,
  type ServiceMethods,
  type Source,
} from "./api.ts";

export const HISTORY_NEEDS = ["agents", "clis", "clock", "launchService", "loginShell"] as const;

/** The service ends after this long with no request, and all that it has read goes with it. */
const IDLE_MS = 120_000;
/** How many agents one step of a search is offered. */
const STEP_AGENTS = 128;

const text = checked.upTo(MAX_QUERY_LENGTH);
const place = z.int().min(0).optional();

function sourceOf({ id: agent, cli, record, worktree }: Agent): Source {
  const { conversation: id, transcript, createdAt, prompt, subfolder } = record;
  const folder = subfolder ? `${worktree}/${subfolder}` : worktree;
  return { agent, cli: cli.id, id, transcript, createdAt, prompt, folder };
}

export function historyFeature(
  { agents, clis, clock, launchService, loginShell }: Needs<typeof HISTORY_NEEDS>,
) {
  let service: Channel<ServiceMethods> | null = null;
  let cancelEnd: (() => void) | undefined;

  async function connect(): Promise<{ link: Channel<ServiceMethods>; folders: Folders }> {
    const { env } = await loginShell.get();
    if (!service) {
      const started = linkOver<ServiceMethods>(launchService("history", env), {
        protocol: SERVICE_PROTOCOL,
      });
      started.closed.then(() => service === started && (service = null));
      service = started;
    }
    const link = service;
    cancelEnd?.();
    cancelEnd = clock.after(IDLE_MS, () => link.close());
    const folders = clis.all.map(({ id, transcripts }) => [id, transcripts?.folders(env) ?? []]);
    return { link, folders: Object.fromEntries(folders) };
  }

  const commands = {
    /** One step, through the agents from the newest on. Ask again from `next` until that is null. */
    "history.search": owners(
      "search conversations",
      z.object({ text, from: place }),
      async ({ text, from = 0 }) => {
        const { link, folders } = await connect();
        const all = agents.all.reverse();
        const sources = all.slice(from, from + STEP_AGENTS).map(sourceOf);
        const { searched, ...found } = await link.call("search", { folders, sources, text });
        return { ...found, next: from + searched < all.length ? from + searched : null };
      },
    ),
    "history.find": owners(
      "find text in a conversation",
      anAgent.extend({ text, caseSensitive: z.boolean() }),
      async ({ id, ...query }) => {
        const { link, folders } = await connect();
        return link.call("find", { folders, source: sourceOf(agents.get(id)), ...query });
      },
    ),
    "history.messages": owners(
      "read a conversation",
      anAgent.extend({ start: place, seek: text.optional() }),
      async ({ id, ...which }) => {
        const { link, folders } = await connect();
        return link.call("messages", { folders, source: sourceOf(agents.get(id)), ...which });
      },
    ),
  };
  return { commands, hooks: { daemonStopping: () => service?.close() } } satisfies Feature;
}
