/** Codex writes its usage figures into the transcript after each request. It gives no cost. */
import { delay } from "../../base/async/deadline.ts";
import type { Limit, Usage, UsageSources } from "../../core/agents/agent_cli.ts";
import { type Table, tableAt } from "./config.ts";
import { locate } from "./conversation.ts";

const TAIL_BYTES = 512 * 1024;
const WEEK_MINUTES = 7 * 24 * 60;
/** It may write the end of a turn a moment after it has reported it. */
const LAG = { looks: 40, ms: 50 };
const LIMIT_ERROR = /^(usage|rate)_limit_exceeded$/;

export async function readUsage({ conversation, login }: UsageSources): Promise<Usage | null> {
  const path = locate(conversation, login);
  const counts = path ? await lastLines(path, '"type":"token_count"') : [];
  if (counts.length === 0) return null;
  const { info, rate_limits } = tableAt(counts.at(-1), "payload");
  const used = amount(tableAt(info, "last_token_usage").total_tokens);
  const room = amount(tableAt(info).model_context_window);
  return {
    costUsd: null,
    contextPercent: used !== null && room ? Math.round(100 * used / room) : null,
    // There are none without a subscription.
    limits: ["primary", "secondary"].flatMap((key): Limit[] => {
      const { used_percent, window_minutes, resets_at } = tableAt(rate_limits, key);
      const [percent, minutes, seconds] = [used_percent, window_minutes, resets_at].map(amount);
      if (percent === null || !minutes) return [];
      const name = minutes === WEEK_MINUTES ? "Weekly" : `${Math.ceil(minutes / 60)}-hour`;
      return [{ name, percent, resetsAt: seconds && 1000 * seconds }];
    }),
  };
}

export async function failedAtLimit({ conversation, login }: UsageSources): Promise<boolean> {
  const path = locate(conversation, login);
  for (let look = 0; path && look < LAG.looks; look++) {
    const event = tableAt((await lastLines(path, '"payload":{"type":"task_')).at(-1), "payload");
    if (event.type === "task_complete") {
      const { codex_error_info: cause } = tableAt(event, "error");
      return typeof cause === "string" && LIMIT_ERROR.test(cause);
    }
    await delay(LAG.ms);
  }
  return false;
}

function amount(value: unknown): number | null {
  return typeof value === "number" && value >= 0 ? value : null;
}

/** Those lines near the end of a JSONL file that hold `word`. None if it is no ordinary file. */
async function lastLines(path: string, word: string): Promise<Table[]> {
  const info = await Deno.stat(path).catch(() => null);
  using file = info?.isFile ? await Deno.open(path).catch(() => null) : null;
  if (!info || !file) return [];
  const bytes = new Uint8Array(Math.min(info.size, TAIL_BYTES));
  await file.seek(info.size - bytes.length, Deno.SeekMode.Start);
  const text = new TextDecoder().decode(bytes.subarray(0, await file.read(bytes) ?? 0));
  return text.split("\n").filter((line) => line.includes(word)).flatMap((line) => {
    try {
      return [tableAt(JSON.parse(line))];
    } catch {
      // The first may be cut, and the last still being written.
      return [];
    }
  });
}
