/** Churns agents and kills Pond's other processes at random. docs/performance.md has the method. */
import arg from "arg";
import { delay } from "../../lib/base/async/deadline.ts";
import type { Agent } from "../../lib/apps/daemon/api.ts";
import { HISTORY_LINES } from "../../lib/base/limits.ts";
import { signal } from "../../lib/os/process/children.ts";
import { descriptorCount, familyOf, findBelow, residentMegabytes } from "./processes.ts";
import { AGENT, auditWork } from "./soak/agent.ts";
import { support } from "./support.ts";
import { colouredLines, seeded, writeLoad } from "./terminals/loads.ts";

const MAX_RUNNING = 8;
const MAX_AGENTS = 80;
const WARM_UP_MINUTES = 2;
const REST_MS = 45_000;
const VICTIMS: Record<string, RegExp> = {
  window: /pond-app/,
  "browser service": /service browser/,
  "Friends service": /service friends/,
};

const minutes = arg({ "--minutes": Number }, { argv: Deno.args })["--minutes"] ?? 20;
if (!(minutes > 0)) throw new Error("--minutes takes a number above 0.");
const [{ World }, { startDesktop }, { startKeyring }, { startRelay }, { Scope }] = await Promise
  .all([
    "support/world.ts",
    "window/desktop.ts",
    "support/keyring.ts",
    "relay/support/relay.ts",
    "relay/support/scope.ts",
  ].map(support));

await using scope = new Scope();
await using desktop = await startDesktop();
const world = new World({ claude: AGENT, env: desktop.env });
await using _ = { [Symbol.asyncDispose]: () => world.close() };
await writeLoad(`${world.home}/load`, colouredLines, { pieces: 2 * HISTORY_LINES });
await startKeyring(world);
// Only an owner can turn Friends on. The built daemon then finds it in the sealed settings.
const { url } = await startRelay(scope);
await (await world.owner()).call("friends.turnOn", { name: "Soak", relay: url });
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
    if (!other || choice < 5 && agents.length < MAX_AGENTS) command = ["new"];
    else command = [other.status === "archived" ? "restore" : "resume", other.id];
  } else if (running.length > 0) {
    command = [random(2) ? "stop" : "archive", running[random(running.length)].id];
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

const work = { made: 0, lost: 0 };
for (const { id } of await list()) {
  const { worktree } = await world.json(["restore", id]);
  const committed = world.git(worktree, "log", "--format=%s");
  const { made, lost } = auditWork(`${world.home}/ledger-${id}`, { worktree, committed });
  work.made += made;
  work.lost += lost;
}
console.log(`${work.lost} of ${work.made} commits, edits and new files were lost.`);
const spared = Object.keys(VICTIMS).find((name) => !counts.has(`kills of the ${name}`));
if (spared) throw new Error(`The ${spared} was never killed.`);
if (work.lost > 0 || work.made === 0) throw new Error("The agents' work is not whole.");
if (after.descriptors > baseline.descriptors || after.processes > baseline.processes) {
  throw new Error("The daemon did not return to its baseline.");
}
