/** Churns agents and kills Pond's other processes at random. docs/performance.md has the method. */
import arg from "arg";
import { delay } from "../../lib/base/async/deadline.ts";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { HISTORY_LINES } from "../../lib/base/limits.ts";
import { signal } from "../../lib/os/process/children.ts";
import { descriptorCount, familyOf, findBelow, residentMegabytes } from "./processes.ts";
import { auditWork, PROMPT, scriptFor, standIn } from "./soak/agent.ts";
import { support } from "./support.ts";
import { colouredLines, seeded, writeLoad } from "./terminals/loads.ts";

const MAX_RUNNING = 8;
const MAX_AGENTS = 80;
const WARM_UP_MINUTES = 2;
const REST_MS = 45_000;
/** Half of the agents are stand-ins, and the rest real CLIs. */
const KINDS = [[], [], ...["claude", "codex"].map((cli) => ["--cli", cli, "--contained", PROMPT])];
const VICTIMS: Record<string, RegExp> = {
  window: /pond-app/,
  "browser service": /service browser/,
  "Friends service": /service friends/,
};

const minutes = arg({ "--minutes": Number }, { argv: Deno.args })["--minutes"] ?? 20;
if (!(minutes > 0)) throw new Error("--minutes takes a number above 0.");
const [
  { PINNED_CLAUDE, quote, World },
  { startDesktop },
  { startKeyring },
  { startRelay },
  { Scope },
] = await Promise
  .all([
    "support/world.ts",
    "window/desktop.ts",
    "support/keyring.ts",
    "relay/support/relay.ts",
    "relay/support/scope.ts",
  ].map(support));

await using scope = new Scope();
await using desktop = await startDesktop();
const ledgerOf = (agent: string): string => `${world.home}/ledger-${agent}`;
const world = new World({
  claude: standIn(quote(PINNED_CLAUDE)),
  // Auto mode then asks the scripted API itself, and not a server behind it.
  env: { ...desktop.env, CLAUDE_CODE_AUTO_MODE_SERVER: "0" },
  script: scriptFor((agent, mark) =>
    Deno.writeTextFileSync(ledgerOf(agent), `${mark}\n`, { append: true })
  ),
});
await using _ = { [Symbol.asyncDispose]: () => world.close() };
await writeLoad(`${world.home}/load`, colouredLines, { pieces: 2 * HISTORY_LINES });
await startKeyring(world);
// Only an owner can turn on Friends and auto mode. The built daemon then finds them sealed.
const { url } = await startRelay(scope);
const owner = await world.owner();
await owner.call("friends.turnOn", { name: "Soak", relay: url });
await owner.call("project.add", { repo: world.repo });
await owner.call("settings.permissionMode", { repo: world.repo, mode: "auto" });
const { pid } = await world.json(["daemon", "stop"]).then(() => world.json(["daemon", "restart"]));

const random = seeded();
const counts = new Map<string, number>();
const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
const list = (): Promise<Agent[]> => world.json(["list"]);

function kill(name: string): void {
  for (const victim of findBelow(pid, VICTIMS[name]).slice(0, 1)) {
    signal(victim, "SIGKILL");
    count(`kills of the ${name}`);
  }
}

async function step(): Promise<void> {
  const agents = await list();
  const running = agents.filter(({ pid }) => pid !== null);
  const hasRoom = running.length < MAX_RUNNING;
  const other = agents[random(agents.length)];
  const choice = random(10);
  let command: string[] | undefined;
  if (choice < 2) kill(Object.keys(VICTIMS)[random(3)]);
  else if (choice < 3) await world.pond([]);
  else if (choice < 7 && hasRoom) {
    if (!other || choice < 5 && agents.length < MAX_AGENTS) {
      command = ["new", ...KINDS[random(KINDS.length)]];
    } else command = [other.status === "archived" ? "restore" : "resume", other.id];
  } else if (running.length > 0) {
    const { id, contained } = running[random(running.length)];
    if (contained && random(3)) command = ["send", id, "--queue", PROMPT];
    else command = [random(2) ? "stop" : "archive", id];
  }
  if (command) await world.json(command).then(() => count(command[0]));
  await delay(random(500));
}

/** Churns, then archives every agent, closes the window and measures the daemon at rest. */
async function churn(minutes: number): Promise<Record<string, number>> {
  for (const end = Date.now() + minutes * 60_000; Date.now() < end;) await step();
  for (const { id, status } of await list()) {
    if (status !== "archived") await world.json(["archive", id]);
  }
  kill("window");
  await delay(REST_MS);
  return {
    megabytes: Math.round(await residentMegabytes(pid)),
    descriptors: descriptorCount(pid),
    processes: familyOf(pid).length,
  };
}

const baseline = await churn(WARM_UP_MINUTES);
const after = await churn(minutes);
console.log(`\nA soak of ${minutes} minutes, after ${WARM_UP_MINUTES} to warm up`);
console.table({ baseline, after });
console.log([...counts].map(([what, times]) => `${times} ${what}`).join(", "));

const work: Record<string, { turns: number; made: number; lost: number }> = {};
for (const { id, cli, contained } of await list()) {
  const { worktree } = await world.json(["restore", id]);
  const committed = world.git(worktree, "log", "--format=%s");
  const { made, lost } = auditWork(ledgerOf(id), { worktree, committed });
  const sum = work[contained ? `${cli}, contained` : "stand-in"] ??= { turns: 0, made: 0, lost: 0 };
  sum.turns += (await world.json(["turns", id])).length;
  sum.made += made;
  sum.lost += lost;
  await world.json(["stop", id]);
}
console.log("Turns kept, and commits, edits and new files made and lost");
console.table(work);
const spared = Object.keys(VICTIMS).find((name) => !counts.has(`kills of the ${name}`));
if (spared) throw new Error(`The ${spared} was never killed.`);
if (world.api.requests.length === 0) throw new Error("The real Claude Code never ran.");
if (Object.values(work).some(({ turns, made, lost }) => lost > 0 || made === 0 || turns === 0)) {
  throw new Error("The agents' work is not whole.");
}
if (after.descriptors > baseline.descriptors || after.processes > baseline.processes) {
  throw new Error("The daemon did not return to its baseline.");
}
