import { call } from "../link/daemon.ts";
import { showAgent } from "../model/navigation.ts";
import { attempt, note } from "../model/toasts.ts";
import { reviewOf } from "../review/review.ts";
import { terminalSize } from "../terminal/pool.ts";

const forking = new Set<string>();

/** Without `turn`, from the files and the conversation as they are now. */
export async function fork(id: string, turn?: number): Promise<void> {
  if (forking.has(id)) return;
  forking.add(id);
  note("Forking the agent…");
  const started = call("turns.fork", { id, turn, size: terminalSize() });
  await attempt(started.then((agent) => showAgent(agent.id)));
  forking.delete(id);
}

export function showTurn(id: string, turn: number): void {
  reviewOf(id).showScope({ kind: "turn", turn });
  showAgent(id, "changes");
}
