import { never } from "../support/scripted_api.ts";
import { eventually } from "../support/waiting.ts";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest("a second opinion can be stopped, and its findings show in Changes", {
  claude: PLAIN_SHELL,
  script: { subtract: [never] },
}, async (world) => {
  const ui = await openWindow(world);
  const { id, worktree } = await world.json(["new", "--title", "Add"]);
  await ui.show("Add");
  world.write(`${worktree}/sum.js`, "const sum = subtract(a, b);\n");
  const choose = async (name) => {
    await ui.chord("K");
    await ui.page.getByRole("combobox", { name: "Search" }).fill(name);
    await ui.page.getByRole("option", { name }).first().click();
  };
  await choose("Second opinion from Codex");
  await eventually(() => world.api.codex.requests.length === 1);
  await ui.page.getByText("Codex is reviewing").or(ui.page.getByTitle("Codex is reviewing")).first()
    .waitFor();
  await choose("Stop the second opinion");
  await ui.daemon.until(() => ui.daemon.agent(id).reviewer === null);

  const findings = [{ path: "sum.js", line: 1, text: "This should add." }];
  world.api.script.subtract = [{ text: JSON.stringify({ findings }) }];
  await choose("Second opinion from Codex");
  await choose("Review changes");
  await ui.page.getByText("This should add.").waitFor();
  await ui.page.getByRole("button", { name: "Add to review" }).waitFor();
});
