import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ended, eventually } from "../support/waiting.ts";
import {
  answerRead,
  closeWindow,
  colour,
  dimmed,
  drawn,
  onScreen,
  openWindow,
  titled,
  windowTest,
} from "./real_window.ts";

const script = {
  "Write a greeting": [
    { tool: "Bash", input: { command: "echo hello > greeting.txt", description: "Write it" } },
    { text: "The greeting is written." },
  ],
};

windowTest(
  "a day with the real Claude Code in the real window",
  { script },
  async (world, desktop) => {
    const title = "Write a greeting – Pond";
    const prompt = async (text) => {
      await desktop.type(text);
      await onScreen(world, id, new RegExp(`^❯\\s${text}\\s*$`, "m"));
      await desktop.press("Return");
      await eventually(() => world.api.prompts().at(-1) === text, text);
      await world.status(id, "idle");
    };

    // A prompt is typed into the form.
    await openWindow(world, desktop);
    await desktop.press("ctrl+shift+n");
    await dimmed(desktop);
    await desktop.type("~/code/app\nWrite a greeting\n");
    await titled(desktop, title);
    const [{ id, worktree }] = await world.json(["list"]);

    // The test reads screens from the command line, which the owner has to allow.
    assert.equal(await answerRead(world, desktop, { id }), 0);

    // The permission dialog shows as needs-you, and the jump key and Return approve it.
    const { pid } = await world.status(id, "needs-you");
    await onScreen(world, id, /Do you want to proceed/);
    assert.ok(!existsSync(`${worktree}/greeting.txt`));
    await desktop.press("ctrl+shift+o");
    await titled(desktop, "Pond");
    await drawn(desktop, "attention-line");
    await desktop.press("ctrl+shift+j");
    await titled(desktop, title);
    await desktop.press("Return");
    await onScreen(world, id, /The greeting is written/);
    await world.status(id, "idle");
    assert.equal(Deno.readTextFileSync(`${worktree}/greeting.txt`), "hello\n");

    // The agent outlives the window, and the next window returns to it.
    await closeWindow(world, desktop);
    const windowPid = await openWindow(world, desktop, title);
    await prompt("after the window");
    assert.equal((await world.json(["list"]))[0].pid, pid);

    // The window says that the daemon has crashed, and makes way for the next one's.
    await world.killDaemon();
    await eventually(() => desktop.pointsOf(colour("canvas")).length < 5000, "no sidebar");
    await drawn(desktop, "blob-0");
    await world.json(["list"]);
    await ended(windowPid);

    // The agent is stopped, and one click resumes its conversation.
    await openWindow(world, desktop, title);
    await world.status(id, "stopped");
    await drawn(desktop, "accent-fill");
    const resume = desktop.pointsOf(colour("accent-fill"));
    await desktop.click(resume[resume.length >> 1]);
    await world.status(id, "idle");
    assert.equal(await answerRead(world, desktop, { id }), 0);
    await onScreen(world, id, /The greeting is written/);
    await eventually(() => desktop.pointsOf(colour("accent-fill")).length < resume.length / 4);
    await prompt("after the crash");
    assert.deepEqual(world.api.prompts(), [
      "Write a greeting",
      "after the window",
      "after the crash",
    ]);
  },
);
