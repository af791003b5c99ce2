/**
 * Search of 1,000 agents with 1 GB of transcripts, and a key's echo meanwhile, on the window's
 * socket. The transcripts have the shape of Claude Code's, and are in the system's file cache.
 */
import { DatabaseSync } from "node:sqlite";
import { TRANSCRIPTS } from "../../lib/clis/claude/transcripts.ts";
import { ECHOING, echoProbe } from "./echo.ts";
import { printHeading, printRow } from "./report.ts";
import { quantile } from "./statistics.ts";
import { support } from "./support.ts";

const AGENTS = 1000;
const BYTES_EACH = 1_000_000;
const RUNS = 5;
const KEYS = 300;
const CASES = {
  everywhere: "every agent",
  sometimes: "one agent in 20",
  earliest: "only the oldest",
};

const { World } = await support("support/world.ts");
const world = new World({ claude: ECHOING });

/** Each turn is a prompt, five tool calls with their results, and an answer. */
function transcript(words: string): string {
  const line = (type: string, content: unknown) =>
    JSON.stringify({
      parentUuid: crypto.randomUUID(),
      isSidechain: false,
      type,
      message: { role: type, content },
      timestamp: new Date().toISOString(),
    }) + "\n";
  const prose = (sentences: number) =>
    "The handler now checks the session first. ".repeat(sentences);
  const call = line("assistant", [{ type: "tool_use", name: "Edit", input: { text: prose(12) } }]) +
    line("user", [{ tool_use_id: "1", type: "tool_result", content: "let a = 1;\n".repeat(500) }]);
  const turn = line("user", prose(5)) + call.repeat(5) +
    line("assistant", [{ type: "text", text: prose(25) }]);
  return turn.repeat(Math.ceil(BYTES_EACH / turn.length)) + line("user", words);
}

/** Copies the one agent's record, since only the transcripts are read. */
function addArchivedAgents(): void {
  const database = new DatabaseSync(`${world.pondHome}/state.db`);
  const model = database.prepare("SELECT * FROM agents").get()!;
  const names = Object.keys(model);
  const insert = database.prepare(`INSERT INTO agents VALUES (${names.map((name) => `:${name}`)})`);
  for (let n = 1; n < AGENTS; n++) {
    const [conversation, folder] = [crypto.randomUUID(), `app/agent-${n}`];
    const group = TRANSCRIPTS.groupOf!(`${world.pondHome}/worktrees/${folder}`);
    const words = ["everywhere", n % 20 === 1 && "sometimes", n === 1 && "earliest"];
    insert.run({
      ...model,
      ...{ id: `agent-${n}`, folder, conversation, ending: "archived", port: 20_000 + 10 * n },
      transcript: world.write(
        `.claude/projects/${group}/${conversation}.jsonl`,
        transcript(words.filter(Boolean).join(" ")),
      ),
    });
  }
  database.close();
}

async function start(id: string) {
  await world.json(["daemon", "stop"]);
  const owner = await world.owner();
  await owner.call("agent.resume", { id });
  const probe = await echoProbe(owner, id);

  /** The times until the first result and the last. */
  async function search(text: string): Promise<[number, number]> {
    const began = performance.now();
    let first: number | undefined;
    for (let from = 0; from !== null;) {
      const { hits, next } = await owner.call("history.search", { text, from });
      if (hits.length > 0) first ??= performance.now() - began;
      from = next;
    }
    if (first === undefined) throw new Error("The search found nothing.");
    return [first, performance.now() - began];
  }
  return { search, ...probe };
}

try {
  const { id } = await world.json(["new"]);
  await world.json(["daemon", "stop"]);
  addArchivedAgents();
  printHeading("no search");
  const [quiet, busy]: number[][] = [[], []];
  for (const [word, where] of Object.entries(CASES)) {
    const [first, whole, again]: number[][] = [[], [], []];
    for (let run = 0; run < RUNS; run++) {
      const { search, echoes, during } = await start(id);
      quiet.push(...await echoes((count) => count < KEYS / RUNS));
      const { result: times, echoes: meanwhile } = await during(() => search(word));
      busy.push(...meanwhile);
      first.push(times[0]);
      whole.push(times[1]);
      again.push((await search(word))[0]);
    }
    const target = "at most 300";
    printRow({ work: `A word in ${where}: first result`, unit: "ms", pond: first, target });
    printRow({ work: "  all results", unit: "ms", pond: whole });
    printRow({ work: "  first result of a later search", unit: "ms", pond: again, target });
  }
  for (const part of [0.5, 0.99, 1]) {
    const [pond, peer] = [busy, quiet].map((times) => [quantile(times, part)]);
    printRow({
      work: `A key's echo during a first search, p${part * 100}`,
      unit: "ms",
      pond,
      peer,
    });
  }
} finally {
  await world.close();
}
Deno.exit(0);
