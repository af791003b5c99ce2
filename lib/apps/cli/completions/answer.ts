import { deadline } from "../../../base/async/deadline.ts";
import { visible } from "../../../base/text/visible.ts";
import type { Invocation, Output, Subcommand } from "../../../core/callers/subcommand.ts";
import { refusal } from "../../../core/refusals.ts";
import { connectTo } from "../../../protocol/connect.ts";
import type { Commands } from "../../daemon/api.ts";
import { type Candidate, expected } from "./expected.ts";
import { FILES, FOLDERS, SCRIPTS } from "./scripts.ts";

/** The shell takes no key while it waits. */
const AGENTS_TIMEOUT_MS = 3000;

/** A shell's script or, given the words typed so far, the answer to that script. */
export async function answer(
  subcommands: Record<string, Subcommand>,
  invocation: Invocation,
): Promise<Output> {
  const [shell, ...given] = invocation.operands;
  if (!Object.hasOwn(SCRIPTS, shell)) {
    throw refusal("bad-usage", "`pond completions` takes bash, zsh or fish.");
  }
  if (given.length === 0) return { json: { script: SCRIPTS[shell] }, text: SCRIPTS[shell] };

  const words = shell === "bash" ? withoutEqualsSigns(given) : given;
  const next = expected(subcommands, words);
  if (next === "folders") return { json: next, text: FOLDERS };
  if (next === "files") return { json: next, text: FILES };
  const all = next !== "agents" ? next : await deadline(
    agents(invocation),
    AGENTS_TIMEOUT_MS,
    () => refusal("daemon-silent"),
  );
  const found = all.filter(({ word }) => word.startsWith(words.at(-1)!));
  const lines = found.map(({ word, about }) => about ? `${word}\t${about}` : word);
  return { json: found, text: lines.join("\n") };
}

/** Bash makes three words of `--status=idle`. */
function withoutEqualsSigns(words: string[]): string[] {
  return [...words.filter((word) => word !== "="), ...(words.at(-1) === "=" ? [""] : [])];
}

/** None unless a daemon runs already. */
async function agents({ home }: Invocation): Promise<Candidate[]> {
  const client = await connectTo<Commands>(home().socket);
  return (await client?.call("agent.list", {}) ?? []).map(({ id, status, title }) => ({
    word: id,
    about: `${visible(title).replace(/\s+/g, " ")} (${status})`,
  }));
}
