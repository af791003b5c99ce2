/** Pushing, with real git against a bare remote and the real gh against a stand-in. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { addRemote, commitElsewhere, startGitHub, TOKEN } from "./support/github.ts";
import { facts, granted, marksOf, ownedAgent, plain } from "./support/work.ts";
import { quote, worldTest } from "./support/world.ts";

const refsOf = (world, bare) =>
  world.git(bare, "for-each-ref", "--format=%(refname) %(objectname)");
const draft = (id) => ({ id, title: "Add a file", body: "" });

worldTest("a click pushes the commit and opens one draft pull request", plain, async (world) => {
  const github = startGitHub(world);
  const { owner, id, tree, agent } = await ownedAgent(world);
  await assert.rejects(owner.call("ship.push", draft(id)), { code: "nothing-to-ship" });
  const commit = world.commit(tree, { "a.txt": "a\n" });
  world.write(`${tree}/left.txt`, "not committed\n");
  const before = refsOf(world, github.bare);

  assert.equal((await world.json(["pr", id])).commits.length, 1);
  const refused = assert.rejects(owner.call("ship.push", draft(id)), { code: "denied" });
  await Promise.all([refused, owner.answer(null)]);
  assert.equal(refsOf(world, github.bare), before);

  const wanted = { id, title: "--web $(x) é", body: "- one\n- two" };
  const { result, sheet } = await granted(owner, "ship.push", wanted);
  assert.partialDeepStrictEqual(facts(sheet), {
    "Remote": "origin",
    "Address": github.bare,
    "Branch": agent.branch,
    "Commit": commit,
    "Title": wanted.title,
    "Pull request into": "github.com/acme/app, branch main",
    "Not committed, so left out": "left.txt",
  });
  assert.equal(refsOf(world, github.bare), `${before}\nrefs/heads/${agent.branch} ${commit}`);
  assert.partialDeepStrictEqual(github.pullRequests, [{
    title: wanted.title,
    body: wanted.body,
    isDraft: true,
    baseRefName: "main",
    headRefName: agent.branch,
  }]);
  assert.partialDeepStrictEqual(result, {
    problem: null,
    pullRequest: { number: 1, state: "draft" },
  });

  const next = world.commit(tree, { "b.txt": "b\n" });
  assert.equal((await marksOf(owner, id)).unpushed, 1);
  await granted(owner, "ship.push", draft(id));
  assert.equal(world.git(github.bare, "rev-parse", agent.branch), next);
  assert.equal(github.pullRequests.length, 1);
  assert.equal((await marksOf(owner, id)).unpushed, 0);
  for (const [path, text] of world.files(world.pondHome)) assert.ok(!text.includes(TOKEN), path);
});

worldTest(
  "work stays local when the remote has commits that it would drop",
  plain,
  async (world) => {
    const bare = addRemote(world);
    const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
    const ours = world.commit(tree, { "a.txt": "a\n" });
    const theirs = commitElsewhere(world, bare, {
      branch,
      from: "main",
      files: { "b.txt": "b\n" },
    });
    world.git(world.repo, "config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
    for (const _ of ["unfetched", "fetched"]) {
      await assert.rejects(granted(owner, "ship.push", draft(id)), { code: "push-diverged" });
      assert.equal(world.git(bare, "rev-parse", branch), theirs);
      world.git(world.repo, "fetch", "--quiet", "origin");
    }
    assert.equal(world.git(tree, "rev-parse", "HEAD"), ours);
  },
);

worldTest("no setting makes a push forced, mirrored or wider", plain, async (world) => {
  const bare = addRemote(world);
  const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
  commitElsewhere(world, bare, { branch: "theirs", from: "main", files: { "b.txt": "b\n" } });
  const commit = world.commit(tree, { "a.txt": "a\n" });
  world.commit(world.repo, { "private.txt": "mine\n" });
  world.git(tree, "tag", "--annotate", "--message=Tag", "v1");
  world.git(tree, "branch", "another");
  const ran = `${world.folder}/ran`;
  const hostile = {
    "remote.origin.mirror": "true",
    "remote.origin.push": "+refs/*:refs/*",
    "remote.origin.receivepack": `touch ${ran}; git-receive-pack`,
    "remote.pushDefault": "other",
    [`branch.${branch}.merge`]: "refs/heads/main",
    [`branch.${branch}.remote`]: "origin",
    "push.default": "upstream",
    "push.followTags": "true",
    "push.pushOption": "merge_request.merge_when_pipeline_succeeds",
    "alias.push": "push --force --mirror",
  };
  for (const setting of Object.entries(hostile)) world.git(world.repo, "config", ...setting);
  const before = refsOf(world, bare).split("\n");

  const { result } = await granted(owner, "ship.push", draft(id));
  assert.deepEqual(
    refsOf(world, bare).split("\n"),
    [...before, `refs/heads/${branch} ${commit}`].sort(),
  );
  assert.ok(!existsSync(ran));
  assert.match(result.problem, /not on GitHub/);

  world.git(world.repo, "config", "--add", "remote.origin.pushurl", bare);
  world.git(world.repo, "config", "--add", "remote.origin.pushurl", `${world.folder}/second.git`);
  await assert.rejects(owner.call("ship.push", draft(id)), { code: "push-addresses" });
});

worldTest("what is pushed is what the sheet showed", plain, async (world) => {
  const bare = addRemote(world);
  const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
  const shown = world.commit(tree, { "a.txt": "a\n" });
  const whileAsked = async (change) => {
    const reply = owner.request("ship.push", draft(id));
    await owner.nextSheet();
    change();
    await owner.answer("push");
    return (await reply).error?.code;
  };
  assert.equal(await whileAsked(() => world.commit(tree, { "late.txt": "late\n" })), undefined);
  assert.equal(world.git(bare, "rev-parse", branch), shown);

  const hook = () => world.write(`${world.repo}/.git/hooks/pre-push`, "#!/bin/sh\nexit 1\n", 0o755);
  assert.equal(await whileAsked(hook), "changed-meanwhile");
  assert.equal(await whileAsked(() => {}), "hook-failed");
  Deno.removeSync(`${world.repo}/.git/hooks/pre-push`);

  const other = `${world.folder}/other.git`;
  world.git(world.folder, "init", "--quiet", "--bare", other);
  const redirect = () => world.git(world.repo, "config", `url.${other}.pushInsteadOf`, bare);
  assert.equal(await whileAsked(redirect), "changed-meanwhile");
  assert.deepEqual([refsOf(world, other), world.git(bare, "rev-parse", branch)], ["", shown]);

  world.git(world.repo, "switch", "--quiet", "--detach");
  world.git(tree, "switch", "--quiet", "main");
  await assert.rejects(owner.call("ship.push", draft(id)), { code: "push-base" });
});

/** Serves a bare repository's smart HTTP protocol to whoever gives the password. */
function serveRemote(world, bare, password) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.headers.get("authorization") !== `Basic ${btoa(`user:${password}`)}`) {
      return new Response(null, { status: 401, headers: { "www-authenticate": "Basic" } });
    }
    const asked = new URL(request.url).searchParams.get("service");
    const service = asked ?? request.url.split("/").at(-1);
    const args = [
      service.slice(4),
      "--stateless-rpc",
      ...(asked ? ["--advertise-refs"] : []),
      bare,
    ];
    const child = new Deno.Command("/usr/bin/git", { args, stdin: "piped", stdout: "piped" })
      .spawn();
    const [{ stdout }] = await Promise.all([
      child.output(),
      request.body?.pipeTo(child.stdin) ?? child.stdin.close(),
    ]);
    const line = `# service=${service}\n`;
    const preface = asked ? `${(line.length + 4).toString(16).padStart(4, "0")}${line}0000` : "";
    const type = `application/x-${service}-${asked ? "advertisement" : "result"}`;
    return new Response(new Blob([preface, stdout]), { headers: { "content-type": type } });
  });
  world.onClose(() => server.shutdown());
  return `127.0.0.1:${server.addr.port}`;
}

worldTest("a token in the address is used, and never shown or stored", plain, async (world) => {
  const bare = addRemote(world);
  const host = serveRemote(world, bare, TOKEN);
  const setAddress = (login) =>
    world.git(world.repo, "remote", "set-url", "origin", `http://${login}${host}/app.git`);
  setAddress(`user:${TOKEN}x@`);
  const { owner, id, tree, agent: { branch } } = await ownedAgent(world);
  world.commit(tree, { "a.txt": "a\n" });
  await assert.rejects(granted(owner, "ship.push", draft(id)), { code: "git-sign-in" });
  await assert.rejects(owner.call("ship.update", { id }), { code: "git-sign-in" });

  setAddress(`user:${TOKEN}@`);
  const { sheet } = await granted(owner, "ship.push", draft(id));
  assert.equal(facts(sheet).Address, `http://${host}/app.git`);

  setAddress("");
  const commit = world.commit(tree, { "b.txt": "b\n" });
  await assert.rejects(granted(owner, "ship.push", draft(id)), { code: "git-sign-in" });
  const helper = `!printf ${quote(`username=user\\npassword=${TOKEN}\\n`)} #`;
  world.git(world.repo, "config", "--global", "credential.helper", helper);
  await granted(owner, "ship.push", draft(id));
  assert.equal(world.git(bare, "rev-parse", branch), commit);

  const said = JSON.stringify([owner.messages, await world.pond(["pr", id])]);
  for (const [path, text] of [["messages", said], ...world.files(world.pondHome)]) {
    assert.ok(!text.includes(TOKEN), path);
  }
});
