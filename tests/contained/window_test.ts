/** A contained agent as its owner meets it, with a stand-in for the CLI. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { kernel } from "../../lib/os/platform/kernel.ts";
import { eventually } from "../support/waiting.ts";
import { plain } from "../support/work.ts";
import { worldTest } from "../support/world.ts";
import { assertAccessible } from "../ui/axe.ts";
import { openWindow } from "../ui/browser.ts";
import { npmRegistry, standIn } from "./support.ts";

const OPTIONS = { ...plain, linuxOnly: "it needs bubblewrap, and 127.0.0.2" };

worldTest(
  "the owner sees a contained agent, and decides what it reaches",
  OPTIONS,
  async (world, t) => {
    const { origin, hits } = standIn(world, { hostname: "127.0.0.2" });
    const ui = await openWindow(world);
    const { page, daemon } = ui;
    const { id, worktree } = await ui.add("Alone", "--contained");
    await ui.show("Alone");
    const self = await ui.inside(id);
    const { id: terminal } = await self.call("self.terminal.open", {});
    let count = 0;
    /** Runs a command in an extra terminal, and returns its exit code. */
    async function run(command) {
      const mark = `end${count++}`;
      await self.call("self.terminal.write", { terminal, text: `${command}; echo ${mark}=$?` });
      const read = async () => (await self.call("self.terminal.read", { terminal })).text;
      return Number((await eventually(async () => (await read()).match(`${mark}=(\\d+)`)))[1]);
    }

    await t.step("an extra terminal is inside", async () => {
      assert.equal(await run("touch made"), 0);
      assert.ok(existsSync(`${worktree}/made`));
      assert.equal(await run('cat "$POND_ROOT/README.md"'), 1);
    });

    await t.step("a blocked host takes one click, and only the owner's", async () => {
      assert.notEqual(await run(`curl -sf ${origin}`), 0);
      const asked = self.call("contained.grant", { repo: world.repo, host: origin });
      await assert.rejects(asked, { code: "owner-only" });
      await page.locator(".contained-sign").click();
      const allow = page.getByRole("listitem", { name: origin })
        .getByRole("button", { name: "Allow for project", disabled: false });
      await allow.waitFor();
      await assertAccessible(ui);
      await allow.click();
      await page.getByText("Allowed. Ask the agent").waitFor();
      assert.equal(await run(`curl -sf ${origin}`), 0);
      assert.equal(hits.length, 1);
    });

    await t.step("a sheet that holds up the form's start opens over it", async () => {
      const { repo } = world;
      world.commit(repo, npmRegistry(world).files);
      const args = { repo, kind: "setup", command: "true" };
      daemon.send({ command: "settings.command", args });
      await daemon.until(() => daemon.state.projects.some((one) => one.commands.setup));
      await ui.chord("N");
      await page.getByLabel("Repository").fill(repo);
      await page.locator(".choice-contained").getByText("Contained").click();
      await page.getByLabel("Title").press("Enter");
      assert.match(await ui.grant("Allow for project"), /registries/);
    });

    await t.step("once its sandbox has ended, no tool runs", async () => {
      const isService = (pid) =>
        kernel.environmentOf(pid).includes(`POND_AGENT_ID=${id}`) &&
        kernel.environmentOf(pid).includes("DENO_TLS_CA_STORE=system,mozilla");
      const daemonPid = (await world.json(["daemon", "status"])).pid;
      Deno.kill(
        kernel.pids().find((pid) => kernel.process(pid)?.parent === daemonPid && isService(pid)),
      );
      await daemon.until(() => daemon.agent(id).containment.backEnd === null);
      assert.match(daemon.agent(id).warnings.join(), /sandbox has ended/);
      const call = { tool: "Bash", input: {}, cwd: worktree, session: "" };
      assert.match((await self.call("self.tool", call)).refusal, /sandbox has ended/);
    });
  },
);
