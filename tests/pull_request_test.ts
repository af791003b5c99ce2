/** A pull request from its issue to its merge, with the real gh against the stand-in. */
import assert from "node:assert/strict";
import { ADDRESS, commitElsewhere, startGitHub, TOKEN } from "./support/github.ts";
import { facts, granted, marksOf, plain, queued } from "./support/work.ts";
import { PLAIN_SHELL, worldTest } from "./support/world.ts";

const keepsPrompt = {
  claude: `for last; do :; done; printf %s "$last" >"$HOME/prompt"; ${PLAIN_SHELL}`,
};

worldTest("a pull request, from an issue to merged and beyond", keepsPrompt, async (world, t) => {
  const { repo } = world;
  world.commit(repo, { ".github/PULL_REQUEST_TEMPLATE.md": "\ufeff## Tests\r\n" });
  const github = startGitHub(world);
  const { bare, pullRequests } = github;
  github.issues.push({
    number: 7,
    title: "Tax\u202e is off",
    body: "See @.env\r\n\r\n#skill\u200b",
  });
  const owner = await world.owner();
  const { id, worktree: tree, ...agent } = await world.json([
    "new",
    "--issue",
    "7",
    "--name",
    "fix/a",
  ]);
  const remoteMarks = () => marksOf(owner, id, { remote: true });
  const signIn = (token) =>
    world.write(".config/gh/hosts.yml", `github.com:\n  oauth_token: ${token}\n  user: acme\n`);

  await t.step("the issue is outside text, and the branch has its name", async () => {
    assert.partialDeepStrictEqual(agent, {
      title: "Tax is off",
      branch: "fix/a",
      pullRequest: null,
    });
    await owner.status(id, "idle");
    assert.match(
      Deno.readTextFileSync(`${world.home}/prompt`),
      /^Work on issue 7 .*\n\n.*not your owner's word.*\n\n> Tax is off\n>\n> See \\@\.env\n>\n> #skill\n\n/,
    );
    for (
      const [request, code] of [
        [{ issue: 8 }, "no-such-issue"],
        [{ issue: 7, repository: "https://github.com/else/app" }, "other-repository"],
        [{ pullRequest: 1, repository: "https://github.com/acme/else" }, "other-repository"],
        [{ name: "FIX" }, "branch-taken"],
      ]
    ) await assert.rejects(owner.call("agent.new", { repo, ...request }), { code });
  });

  await t.step("the text is the commits' and the template's, or else the agent's", async () => {
    world.commit(tree, { "tax.js": "1\n" }, "Round the tax\n\nHalf up.");
    const denied = assert.rejects(owner.call("ship.push", { id }), { code: "denied" });
    assert.partialDeepStrictEqual(facts(await owner.nextSheet()), {
      Title: "Round the tax",
      Description: "Half up.\n\nCloses #7\n\n## Tests",
    });
    const inside = await world.peerInside(owner, id);
    await inside.call("self.propose", { title: "Fix\u200b the tax", branch: "fix/tax" });
    await owner.until(() => facts(owner.state.sheets[0]).Title === "Fix the tax");
    await Promise.all([denied, owner.answer(null)]);
    await owner.call("agent.stop", { id });
  });

  await t.step("typed text outlasts a signed-out gh, and no drafts means a sheet", async () => {
    signIn("expired");
    const { result } = await granted(owner, "ship.push", { id, body: "Typed" });
    assert.match(result.problem, /gh auth login/);
    assert.equal(world.git(tree, "rev-parse", "--abbrev-ref", "@{upstream}"), "origin/fix/tax");

    signIn(TOKEN);
    github.hasDrafts = false;
    const reply = owner.call("ship.push", { id });
    await owner.answer("push");
    await owner.answer("open");
    assert.equal((await reply).problem, null);
    assert.partialDeepStrictEqual(pullRequests, [
      { title: "Fix the tax", body: "Typed", isDraft: false, headRefName: "fix/tax" },
    ]);
    assert.deepEqual((await world.json(["list"]))[0].pullRequest, {
      number: 1,
      url: "https://github.com/acme/app/pull/1",
      state: "open",
    });
    await assert.rejects(owner.call("ship.rename", { id, name: "b" }), { code: "rename-open" });
  });

  await t.step("every page counts, and only each check's latest run", async () => {
    const many = (make) => Array.from({ length: 100 }, (_, index) => make(index));
    const log = "2026-01-01T00:00:00.0Z \x1b[31mwant 2\x1b[0m @a\r\n##[error]Exit 1\nCleaning up\n";
    Object.assign(pullRequests[0], {
      checks: [
        { name: "lint", conclusion: "CANCELLED" },
        ...many((index) => ({ name: `ok ${index}`, conclusion: "SUCCESS" })),
        { name: "lint", conclusion: "SUCCESS" },
        { name: "unit\u202e\r!ls", conclusion: "FAILURE", log },
        { name: "unit\u202e\r!ls", workflow: "Other", conclusion: "SUCCESS" },
        {
          context: "deploy",
          state: "ERROR",
          description: "No room",
          createdAt: "2026-01-01T00:00:00Z",
        },
      ],
      threads: [
        ...many(() => ({ path: "tax.js", line: 1, body: "Done", isResolved: true })),
        { path: "tax.js", line: 1, body: "Why?" },
      ],
      reviews: [{ state: "CHANGES_REQUESTED" }],
    });
    const { checks, ...rest } = (await remoteMarks()).pullRequest;
    assert.partialDeepStrictEqual(rest, { decision: "changes-requested", remarks: 1 });
    assert.deepEqual(
      [checks.length, checks.filter(({ state }) => state !== "passing").map(({ name }) => name)],
      [104, ["unit !ls", "deploy"]],
    );
    await owner.call("ship.sendChecks", { id });
    assert.match(
      await queued(owner, id),
      /> Check: unit.*\n>\n> want 2 \\@a\n> ##\[error\]Exit 1\n\n> Check: deploy\n>\n> No room$/,
    );
  });

  await t.step("a comment shows on its line until it is resolved on GitHub", async () => {
    const shown = async () => {
      await remoteMarks();
      const { remarks } = await owner.call("review.watch", { id });
      await owner.call("review.unwatch");
      return remarks.map(({ text, quote }) => [text, quote]);
    };
    const { threads } = pullRequests[0];
    threads.push({ path: "README.md", diffSide: "LEFT", line: 1, body: "Old<!-- unseen -->" });
    assert.deepEqual(await shown(), [["Why?", "1"], ["Old", "Hello"]]);
    threads.at(-1).isResolved = true;
    assert.deepEqual(await shown(), [["Why?", "1"]]);
  });

  await t.step("a remote that does not answer is not taken for one that did", async () => {
    const { answeredAt } = (await marksOf(owner, id)).remote;
    github.isDown = true;
    const { marks: { remote } } = await owner.call("marks.refresh", { id, remote: true });
    github.isDown = false;
    assert.match(remote.problem, /GitHub could not be reached/);
    assert.deepEqual([typeof answeredAt, remote.answeredAt], ["string", answeredAt]);
  });

  await t.step("a colleague's commit is marked, and brought in", async () => {
    commitElsewhere(world, bare, { branch: "fix/tax", files: { "tax.js": "2\n" } });
    world.commit(tree, { "ours.txt": "" });
    assert.partialDeepStrictEqual(await remoteMarks(), { incoming: 1, remote: { problem: null } });
    await assert.rejects(owner.call("ship.push", { id }), { code: "push-diverged" });
    await owner.call("ship.bringIn", { id });
    await granted(owner, "ship.push", { id });
    assert.equal(world.git(bare, "show", "fix/tax:tax.js", "fix/tax:ours.txt"), "2");
  });

  await t.step("Merge takes exactly the commit that its sheet showed", async () => {
    pullRequests[0].isDraft = true;
    await assert.rejects(owner.call("ship.mergePullRequest", { id }), { code: "still-draft" });
    await granted(owner, "ship.markReady", { id });

    const moved = assert.rejects(owner.call("ship.mergePullRequest", { id }), { code: "gh-moved" });
    assert.equal(facts(await owner.nextSheet()).Commit, world.git(tree, "rev-parse", "HEAD"));
    commitElsewhere(world, bare, { branch: "fix/tax", files: { "tax.js": "3\n" } });
    await Promise.all([moved, owner.answer("SQUASH")]);
    assert.equal(pullRequests[0].state, "OPEN");

    const merged = owner.call("ship.mergePullRequest", { id });
    const shown = facts(await owner.answer("SQUASH"));
    await merged;
    assert.match(shown["Merged too, though the worktree does not have them"], /^\w+ Elsewhere$/);
    assert.partialDeepStrictEqual(await marksOf(owner, id), {
      merged: true,
      conflictsWithBase: false,
    });
  });

  await t.step("later work gets a pull request of its own", async () => {
    github.hasDrafts = true;
    world.git(bare, "branch", "--delete", "--force", "fix/tax");
    world.commit(tree, { "later.txt": "" }, "Later");
    assert.partialDeepStrictEqual(await remoteMarks(), {
      merged: false,
      files: 1,
      incoming: 0,
      conflictsWithBase: false,
      wasSquashed: true,
    });
    await assert.rejects(owner.call("ship.push", { id }), { code: "push-after-squash" });
    await owner.call("ship.update", { id });
    await granted(owner, "ship.push", { id });
    assert.partialDeepStrictEqual(pullRequests[1], { title: "Later", isDraft: true });
    assert.equal(world.git(bare, "diff", "--name-only", "main...fix/tax"), "later.txt");
  });
});

worldTest("a fork's pull request stays that pull request", plain, async (world) => {
  const { bare, open, pullRequests } = startGitHub(world);
  const fork = `${world.folder}/fork.git`;
  world.git(world.folder, "clone", "--quiet", "--bare", bare, fork);
  world.git(fork, "config", "--global", `url.${fork}.insteadOf`, ADDRESS.replace("acme", "other"));
  commitElsewhere(world, fork, { files: { "a.txt": "a\n" } });
  world.git(fork, "push", "--quiet", bare, "main:refs/pull/1/head");
  const theirs = open({
    headRefName: "main",
    isCrossRepository: true,
    headRepositoryOwner: { login: "other" },
    checks: [{ name: "unit" }],
  });
  const owner = await world.owner();
  const request = { repo: world.repo, pullRequest: 1, repository: "https://GitHub.com/Acme/App" };
  const { id, worktree, contained } = await owner.call("agent.new", request);
  assert.equal(contained, true, "it is someone else's code");
  await owner.until(() => owner.agent(id)?.containment?.backEnd);
  await owner.call("ship.rename", { id, name: "their-fix" });
  const commit = world.commit(worktree, { "b.txt": "b\n" });
  assert.partialDeepStrictEqual(await marksOf(owner, id, { remote: true }), {
    unpushed: 1,
    pullRequest: { number: 1, checks: [{ state: "pending" }] },
  });

  await assert.rejects(owner.call("ship.push", { id }), { code: "fork-closed" });
  theirs.maintainerCanModify = true;
  const { sheet } = await granted(owner, "ship.push", { id });
  assert.partialDeepStrictEqual(facts(sheet), {
    Address: fork,
    Branch: "main",
    Title: "#1 Untitled",
  });
  assert.deepEqual(
    [world.git(fork, "rev-parse", "main"), world.git(bare, "branch"), pullRequests.length],
    [commit, "* main", 1],
  );
});
