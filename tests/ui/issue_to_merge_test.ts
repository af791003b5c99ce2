/** The whole way, with the real Claude Code, the page and the real gh. No step needs a shell. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { commitElsewhere, startGitHub } from "../support/github.ts";
import { eventually } from "../support/waiting.ts";
import { worldTest } from "../support/world.ts";
import { openWindow } from "./browser.ts";

const answers = new Set();
const answer = (text) => () => (answers.add(text), { text });
const run = (command, said) => [{ tool: "Bash", input: { command } }, answer(said)];
const PROPOSAL = {
  title: "Round the tax",
  description: "To cents.",
  branch: "fix/tax",
  commit_message: "Round the tax to cents",
};
const script = {
  "> Tax is off": run("echo 'round(tax)' >tax.js", "Rounded."),
  "Add a test": run("echo 'check(tax)' >tax_test.js; echo 1 >debug.log", "Tested."),
  "Tidy up": run("rm tax.js", "Tidied."),
  "To cents": run("echo 'round(tax, 2) // TODO' >tax.js", "In cents."),
  "propose_pull_request tool": [
    { tool: "mcp__pond__propose_pull_request", input: PROPOSAL },
    answer("Proposed."),
  ],
  "> tax.js has a TODO": run("echo 'round(tax, 2)' >tax.js", "No TODO."),
  "Name the 2": run("echo 'round(tax, CENTS)' >tax.js", "Named."),
  "> CENTS is not defined": run("echo 'CENTS = 2' >cents.js", "Defined."),
};

worldTest("from an issue to a merged pull request", { script }, async (world) => {
  const github = startGitHub(world);
  const { bare, pullRequests } = github;
  github.issues.push({ number: 7, title: "Tax is off", body: "By a cent." });
  const allow = ["Bash", "mcp__pond__propose_pull_request"];
  world.write(".claude/settings.json", JSON.stringify({ permissions: { allow } }));
  world.write(
    `${world.repo}/.git/hooks/pre-commit`,
    "#!/bin/sh\n! grep -q TODO tax.js || { echo 'tax.js has a TODO'; exit 1; }\n",
    0o755,
  );
  const ui = await openWindow(world);
  const { page } = ui;
  const field = (name) => page.getByRole("dialog").getByLabel(name, { exact: true });
  const tab = (name) => page.getByRole("tab", { name }).click();
  const diff = page.getByRole("group", { name: "Diff", exact: true });
  /** The header's button, once it offers that step. */
  const next = (name) =>
    page.locator(".button-pair").getByRole("button", { name, exact: true }).click();

  // An issue, and three turns.
  await ui.chord("N");
  await page.getByRole("dialog").getByRole("combobox", { name: "Repository" }).fill("~/code/app");
  await page.getByRole("dialog").getByText("Issue", { exact: true }).click();
  await page.getByRole("combobox", { name: "Issue" }).fill("https://github.com/acme/app/issues/7");
  await ui.button("Start").click();
  const { id, worktree } = await ui.daemon.until(() => ui.daemon.state?.agents[0]);
  async function answered(said) {
    await eventually(() => answers.has(said), said);
    await world.status(id, "idle");
  }
  await answered("Rounded.");
  for (const [text, said] of [["Add a test", "Tested."], ["Tidy up", "Tidied."]]) {
    ui.daemon.send({ command: "queue.add", args: { id, text } });
    await answered(said);
  }

  // The last turn is undone, though a command made it.
  assert.ok(!existsSync(`${worktree}/tax.js`));
  await tab("Turns");
  await ui.button("Rewind to after turn 2").click();
  await page.getByText("Put back 1 file, as after turn 2.").waitFor();

  // A comment.
  await tab("Changes");
  await diff.locator(".diff-line", { hasText: "round(tax)" }).locator(".diff-gutter").click();
  await page.getByRole("textbox", { name: "Comment" }).fill("To cents");
  await page.keyboard.press("Enter");
  await ui.button(/^Send to the agent/).click();
  await answered("In cents.");

  // The agent writes the text, a hook fails, and the agent gets its output.
  await next("Commit and push");
  await ui.button("Ask the agent to write this").click();
  await eventually(async () => await field("Title").inputValue() === PROPOSAL.title);
  await answered("Proposed.");
  await field("debug.log").uncheck();
  await ui.grant("Commit and push");
  await ui.sees(/tax\.js has a TODO/);
  await ui.button("Send the output to the agent").click();
  await answered("No TODO.");

  // A draft, without the stray file.
  await next("Commit and push");
  assert.ok(!await field("debug.log").isChecked());
  await ui.grant("Commit and push");
  await ui.button("Draft #1").waitFor();
  await ui.button("Mark ready").waitFor();
  assert.partialDeepStrictEqual(pullRequests, [
    {
      title: "Round the tax",
      body: "To cents.\n\nCloses #7",
      headRefName: "fix/tax",
      isDraft: true,
    },
  ]);
  assert.equal(
    world.git(bare, "show", "--name-only", "--format=%s", "fix/tax"),
    "Round the tax to cents\n\ntax.js\ntax_test.js",
  );
  Deno.removeSync(`${worktree}/debug.log`);

  // A reviewer's commit and comment.
  commitElsewhere(world, bare, { branch: "fix/tax", files: { "NOTES.md": "Cents\n" } });
  pullRequests[0].threads.push({ path: "tax.js", line: 1, body: "Name the 2" });
  await ui.command("check the remote");
  await next("Bring in commits");
  await eventually(() => existsSync(`${worktree}/NOTES.md`));
  await tab("Changes");
  await diff.locator(".remark", { hasText: "Name the 2" }).getByText("Add to review").click();
  await page.getByText("1 comment not sent yet").waitFor();
  await ui.button(/^Send to the agent/).click();
  await answered("Named.");

  // A failing check, and two clicks for each push.
  async function push(subject) {
    await next("Commit and push");
    await field("Subject").fill(subject);
    await ui.grant("Commit and push");
    await eventually(() => world.git(bare, "log", "-1", "--format=%s", "fix/tax") === subject);
  }
  pullRequests[0].checks = [{ name: "unit", conclusion: "FAILURE", log: "CENTS is not defined\n" }];
  await push("Name the cents");
  await next("Send failing checks");
  await answered("Defined.");
  pullRequests[0].checks.push({ name: "unit", conclusion: "SUCCESS" });
  await push("Define the cents");

  // Ready, merged and archived.
  await next("Mark ready");
  await ui.grant("Mark ready");
  await next("Merge");
  assert.ok(
    (await ui.grant("Squash and merge")).includes(world.git(worktree, "rev-parse", "HEAD")),
  );
  await next("Archive");
  assert.partialDeepStrictEqual(await world.status(id, "archived"), {
    pullRequest: { number: 1, state: "merged" },
  });
  assert.equal(
    world.git(bare, "show", "main:tax.js", "main:cents.js"),
    "round(tax, CENTS)\nCENTS = 2",
  );
});
