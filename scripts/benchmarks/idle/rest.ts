/** Thirty idle copies of Claude Code, with the window open. */
import { delay } from "../../../lib/base/async/deadline.ts";
import { familyOf, proportionalMegabytes, watchLoad } from "../processes.ts";
import { printHeading, printRow } from "../report.ts";
import { support } from "../support.ts";

const AGENTS = 30;
const SETTLE_MS = 30_000;
const WATCH_MS = 30_000;

export async function thirtyAtRest(): Promise<void> {
  const { World } = await support("support/world.ts");
  const { startDesktop } = await support("window/desktop.ts");
  const { openWindow } = await support("window/real_window.ts");
  const { eventually } = await support("support/waiting.ts");

  await using desktop = await startDesktop();
  const world = new World({ env: desktop.env });
  try {
    const agents: number[] = [];
    for (let i = 0; i < AGENTS; i++) {
      const { id } = await world.json(["new", "--title", "Idle", "Say that you are done"]);
      agents.push((await world.status(id, "idle")).pid);
    }
    const window = familyOf(await openWindow(world, desktop));
    await desktop.press("ctrl+shift+Down");
    await eventually(async () => /^Idle /.test(await desktop.activeTitle()), "an agent to show");
    const daemon = [(await world.json(["daemon", "status"])).pid];
    await delay(SETTLE_MS);
    const relays = agents.flatMap((pid) => familyOf(pid).slice(1));
    const parts = [
      { name: "The daemon", pids: daemon, target: "0.2%" },
      { name: "The window, focused, with WebKit's processes", pids: window, target: "1%" },
      { name: `pond mcp, ${relays.length} processes`, pids: relays },
      { name: `Claude Code itself, ${AGENTS} copies`, pids: agents },
    ];
    const loads = parts.map(({ pids }) => watchLoad(pids));
    await delay(WATCH_MS);
    printHeading("");
    parts.forEach(({ name, pids, target }, at) => {
      printRow({ work: name, unit: "% of a core", pond: [loads[at]()], target });
      printRow({ work: "  its share of memory", unit: "MB", pond: [proportionalMegabytes(pids)] });
    });
  } finally {
    await world.close();
  }
}
