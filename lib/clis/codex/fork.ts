/** Codex's own app-server makes the fork. `codex fork` could only take a whole conversation. */
import type { AgentCli } from "../../core/agents/agent_cli.ts";
import { readTranscript } from "../../core/agents/transcript_file.ts";
import { run } from "../../os/process/run.ts";
import { withoutTools } from "./ask.ts";
import { tableAt } from "./config.ts";
import { locate } from "./conversation.ts";
import { TURN_IDS } from "./transcripts.ts";

const LIMITS = { timeoutMs: 60_000, maxBytes: 16 * 1024 * 1024 };
const ANSWER = /^(\{"id":2,.*|\{"error":.*"id":2\})\n/m;

export const forkConversation: NonNullable<AgentCli["forkConversation"]> = async (
  { until, ...source },
  { env, program },
) => {
  const path = locate(source, env);
  // Codex compresses an old one.
  if (!path?.endsWith(".jsonl") || !(await Deno.stat(path)).isFile) return null;
  const { said: prompts } = await readTranscript(path, TURN_IDS);
  const last = prompts.findLast(({ at }) => (at ?? "") <= until);
  // A turn that is still under way cannot be named.
  const isWhole = last?.text === prompts.at(-1)?.text;
  if (!last && !isWhole) return null;

  // In the worktree it would load the repository's settings. A resume moves it there.
  const cwd = "/";
  // Otherwise it looks for the profile of the run that had the conversation.
  const sandbox = "read-only";
  const fork = { threadId: source.id, lastTurnId: isWhole ? null : last?.text, cwd };
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "pond", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "thread/fork", params: { ...fork, sandbox, excludeTurns: true } },
  ];
  const { stdout } = await run(await program(), {
    ...LIMITS,
    args: ["app-server", ...withoutTools(env)],
    cwd,
    env,
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(""),
    holdsInput: true,
    isComplete: (stdout) => ANSWER.test(stdout.toString()),
  });
  const [answer = "{}"] = stdout.toString().match(ANSWER) ?? [];
  const { id, path: transcript } = tableAt(JSON.parse(answer), "result", "thread");
  return typeof id === "string" && typeof transcript === "string" ? { id, transcript } : null;
};
