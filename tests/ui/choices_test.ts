import assert from "node:assert/strict";
import { PLAIN_SHELL, worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

worldTest(
  "choosing a model and a mode in the window",
  { claude: PLAIN_SHELL },
  async (world, t) => {
    const ui = await openWindow(world);
    const { page, daemon } = ui;
    const field = (name) => page.getByRole("dialog").getByRole("combobox", { name, exact: true });
    const chosen = ({ model, effort, mode }) => [model, effort, mode];
    await ui.chord("N");
    await field("Repository").fill("~/code/app");
    await field("Model").fill("opus");
    await field("Effort").selectOption("high");
    await field("Mode").selectOption("auto");

    await t.step("a looser mode than the project's takes a click", async () => {
      await page.getByLabel("Prompt", { exact: true }).press("Enter");
      await page.locator(".sheet").waitFor();
      assert.deepEqual(ui.sent("agent.new"), []);
      assert.match(await ui.grant("Start the agent"), /Claude Code's own mode/);
      const agent = await daemon.until(() => daemon.state.agents[0]);
      assert.deepEqual(chosen(await daemon.status(agent.id, "idle")), ["opus", "high", "auto"]);
      await page.getByRole("dialog").waitFor({ state: "detached" });
    });

    await t.step("the project remembers only what is made its default", async () => {
      await ui.chord("N");
      assert.equal(await field("Mode").inputValue(), "manual");
      await field("Effort").selectOption("low");
      await field("Mode").selectOption("plan");
      await ui.button("Make default").click();
      await daemon.until(() => daemon.state.projects[0].permissionMode === "plan");
      assert.deepEqual(chosen(await world.json(["new"])), [null, "low", "plan"]);
      await ui.button("Close").click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    });

    await t.step("an agent's own choices change with a restart", async () => {
      const [{ id, pid }] = daemon.state.agents;
      await ui.command("Mode, model");
      await field("Mode").selectOption("manual");
      await ui.button("Save and restart").click();
      await daemon.until(() => ![pid, null].includes(daemon.agent(id).pid));
      assert.deepEqual(chosen(daemon.agent(id)), ["opus", "high", "manual"]);
    });
  },
);
