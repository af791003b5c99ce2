/** Times computer use through a real MCP client, under Xvfb. docs/performance.md has the method. */
import { median, milliseconds } from "./statistics.ts";
import { support } from "./support.ts";

const RUNS = 21;
const CLICK_RUNS = 7;
const TYPING_RUNS = 3;
const HUNDRED = "abcde fghi".repeat(10);
const SAVE_COLOUR = "#0080ff";
const STOPS = 5;
const SCREEN = "1920x1080";

const { openStage } = await support("computer/support/stage.ts");
const { startEditor, TOOLKITS } = await support("computer/support/toolkits.ts");
const { eventually } = await support("support/waiting.ts");
const { PLAIN_SHELL, World } = await support("support/world.ts");

function report(what: string, times: number[], target: number): void {
  console.log(`  ${what}: ${median(times).toFixed(1)} ms (target: under ${target})`);
}

const world = new World({ claude: PLAIN_SHELL });
try {
  const stage = await openStage(world, { screen: SCREEN });
  const [form, agent] = await Promise.all([stage.form("form"), stage.agent()]);
  const { window, Agree, Save, Name } = await agent.open("form");
  const time = async (
    tool: string,
    args: object,
    { runs = RUNS, before = (): unknown => null } = {},
  ) => {
    const times: number[] = [];
    for (let run = 0; run < runs; run++) {
      await before();
      times.push(await milliseconds(() => agent.call(tool, args)));
    }
    return times;
  };
  console.log(`Computer use on a ${SCREEN} display, median of ${RUNS} calls and ${STOPS} stops`);
  report("click an element", await time("click", { element: Agree }), 100);
  report("click an element with the pointer", await time("click", { element: Save }), 100);
  report("set a value", await time("set_value", { element: Name, value: "Text" }), 100);
  await form.run("window.resize(1600, 950)");
  report("screenshot of a 1600x950 window", await time("screenshot", { window }), 150);
  report("screenshot of the display", await time("screenshot", {}), 150);

  const tails: number[] = [];
  for (let run = 0; run < STOPS; run++) {
    await form.run("name.grab_focus()");
    const text = "z" + "a".repeat(5000);
    const typing = agent.refused("computer-stopped", "type", { window, text });
    await form.next("key", { name: "z" });
    for (let key = 0; key < 10 + run; key++) await form.next("key");
    const pressed = Date.now();
    stage.user.press("Escape");
    await typing;
    await form.run();
    const last = form.events.findLast(({ event }: { event: string }) => event === "key");
    tails.push(Math.max(0, last.at - pressed));
    await agent.asking("allow", "request_access", { apps: ["form"], reason: "To time it" });
  }
  report("Esc to the last key that the app gets", tails, 50);
  console.log(`    the slowest: ${Math.max(...tails).toFixed(1)} ms`);

  for (const [name, toolkit] of Object.entries<{ app: string; isWeb?: true }>(TOOLKITS)) {
    await using _editor = startEditor(stage, agent, toolkit);
    await agent.grant(toolkit.app);
    const window = await agent.window(({ app }: { app: string }) => app === toolkit.app);
    const isBlind = name === "Tk";
    const ui = isBlind ? {} : await agent.references(window, "Name", "Save", "Password");
    if (isBlind) await agent.asking("allow", "type", { window, text: "a" });
    const { middle } = await eventually(async () =>
      (await agent.screenshot({ window })).find(SAVE_COLOUR)
    );
    console.log(`${name}, median of ${CLICK_RUNS} clicks and ${TYPING_RUNS} texts`);
    const clicks = (args: object) => time("click", args, { runs: CLICK_RUNS });
    const before = () => isBlind || agent.call("set_value", { element: ui.Name, value: "" });
    const typing = (args: object) =>
      time("type", { ...args, text: HUNDRED }, { runs: TYPING_RUNS, before });
    if (!isBlind) report("click an element", await clicks({ element: ui.Save }), 150);
    report("click a point", await clicks({ point: middle }), 150);
    // A page takes only keys.
    if (!isBlind && !toolkit.isWeb) {
      report("100 characters into an element", await typing({ element: ui.Name }), 1000);
    }
    report(
      "100 characters as keys",
      await typing({ window, element: ui.Name, foreground: true }),
      1000,
    );
  }
} finally {
  await world.close();
}
Deno.exit(0);
