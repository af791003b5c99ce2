/** The memory of Pond's own processes for one idle agent of each kind, beside an empty Deno's. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { kernel } from "../../../lib/os/platform/kernel.ts";
import { familyOf, unsharedMegabytes } from "../processes.ts";
import { printHeading, printRow } from "../report.ts";
import { support } from "../support.ts";

const SETTLE_MS = 25_000;
const CLIS_OWN = /\/(@anthropic-ai|@openai)\/|\/codex$/;
const KINDS = [
  { work: "Claude Code" },
  { work: "Codex", request: { cli: "codex" } },
  { work: "Claude Code, with computer use on", hasComputer: true },
  { work: "Claude Code, contained", request: { contained: true } },
  { work: "Codex, contained", request: { cli: "codex", contained: true, mode: "auto" } },
];

export async function eachKind(runs: number): Promise<void> {
  const { World } = await support("support/world.ts");
  const world = new World();
  // It waits for its input, and so ends with this process.
  const empty = new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "--no-config",
      world.write("empty.js", "await Deno.stdin.read(new Uint8Array(1))"),
    ],
    env: { DENO_DIR: "/dev/null", DENO_NO_UPDATE_CHECK: "1" },
    stdin: "piped",
    stderr: "null",
  }).spawn();
  try {
    const owner = await world.owner();
    const daemon = (await world.json(["daemon", "status"])).pid;
    const children = () => familyOf(daemon).filter((pid) => kernel.process(pid)?.parent === daemon);

    /** The processes that the daemon started for it. */
    const start = async ({ request, hasComputer = false }: typeof KINDS[number]) => {
      await owner.call("settings.computerUse", { enabled: hasComputer });
      const before = children();
      const prompt = "Say that you are done";
      const { id } = await owner.call("agent.new", {
        repo: world.repo,
        title: "Idle",
        prompt,
        ...request,
      });
      await world.status(id, "idle");
      return children().filter((pid) => !before.includes(pid));
    };
    const started: number[][][] = KINDS.map(() => []);
    for (let run = 0; run < runs; run++) {
      for (const [at, kind] of KINDS.entries()) started[at].push(await start(kind));
    }
    await delay(SETTLE_MS);
    const ponds = (roots: number[]) =>
      roots.flatMap(familyOf).filter((pid) =>
        kernel.process(pid) && !CLIS_OWN.test(kernel.programOf(pid))
      );
    printHeading("an empty Deno");
    const peer = [unsharedMegabytes([empty.pid])];
    KINDS.forEach(({ work }, at) => {
      const pond = started[at].map((roots) => unsharedMegabytes(ponds(roots)));
      const names = ponds(started[at][0]).map((pid) => kernel.programOf(pid).split("/").at(-1));
      printRow({ work, unit: "MB", pond, peer, target: "1.2" });
      console.log(`  ${names.join(" ")}`);
    });
  } finally {
    await empty.stdin.close();
    await world.close();
  }
}
