import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { startGitHub } from "../support/github.ts";
import { eventually } from "../support/waiting.ts";
import { colour, dimmed, drawn, openWindow, titled, windowTest } from "./real_window.ts";

const write = (content) => [
  { tool: "Write", input: { file_path: "greeting.txt", content } },
  { text: "Written." },
];
const script = { "Write a greeting": write("helo\n"), "Mind the spelling": write("hello\n") };

windowTest("from a prompt to a draft pull request, and back from the archive", {
  script,
}, async (world, desktop) => {
  const { bare, pullRequests } = startGitHub(world);
  world.write(
    ".claude/settings.json",
    JSON.stringify({ permissions: { allow: ["Edit", "Write"] } }),
  );
  const read = (path) => existsSync(path) && Deno.readTextFileSync(path);
  const inDialog = async (chord, text) => {
    await desktop.press(`ctrl+shift+${chord}`);
    await dimmed(desktop);
    await desktop.type(text);
  };
  // Under a dialog, only a grant button that is ready has this colour.
  const grant = async () => {
    await desktop.click((await drawn(desktop, "attention-wash"))[300]);
    await dimmed(desktop, false);
  };

  // A prompt makes a change.
  await openWindow(world, desktop);
  await inDialog("n", "~/code/app\nWrite a greeting\n");
  await titled(desktop, "Write a greeting – Pond");
  const [{ id, branch, worktree }] = await world.json(["list"]);
  const greeting = `${worktree}/greeting.txt`;
  await eventually(() => read(greeting) === "helo\n");
  await world.status(id, "idle");

  // A comment on its line reaches the agent as one prompt.
  await desktop.press("ctrl+shift+d");
  await drawn(desktop, "added-line");
  await desktop.type("jcMind the spelling");
  await desktop.press("ctrl+Return");
  await eventually(() => read(greeting) === "hello\n");
  await world.status(id, "idle");
  assert.equal(world.api.prompts().length, 2);
  assert.match(world.api.prompts()[1], /`greeting.txt`, line 1: `helo`\nMind the spelling/);

  // One sheet, and one click in it, commit and push.
  await inDialog("k", "commit and push\n");
  await drawn(desktop, "attention-wash");
  assert.equal(world.git(bare, "branch", "--list", branch), "");
  await grant();
  await eventually(async () => (await world.json(["list"]))[0].pullRequest);
  assert.equal(world.git(bare, "rev-parse", branch), world.git(worktree, "rev-parse", "HEAD"));
  assert.partialDeepStrictEqual(pullRequests, [{ isDraft: true, headRefName: branch }]);

  // The archive keeps what was never committed, and the conversation goes on.
  const oneLine = (await drawn(desktop, "added-line")).length;
  world.write(`${worktree}/notes.txt`, "unsaved\n");
  await inDialog("k", "archive agent\n");
  await world.status(id, "archived");
  assert.ok(!existsSync(worktree));
  // Changes now shows the archive, with both files.
  await eventually(() => desktop.pointsOf(colour("added-line")).length > 1.5 * oneLine);
  await inDialog("k", "restore agent\n");
  await world.status(id, "stopped");
  assert.deepEqual([read(greeting), read(`${worktree}/notes.txt`)], ["hello\n", "unsaved\n"]);
  await world.json(["resume", id]);
  await world.status(id, "idle");
  await world.json(["send", id, "Thanks"]);
  await eventually(() => world.api.prompts().length === 3);
});
