import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { Git } from "../../core/git/git.ts";
import { afterRewind } from "./after_rewind.ts";
import { History } from "./history.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { timelineOf } from "./timeline.ts";

/** A repository and the history of its files. `dieAfter(n)` lets only so many more gits run. */
function rig(files, config = []) {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  const [top, scratch] = [`${root}/work é`, `${root}/scratch`];
  for (const folder of [top, scratch]) Deno.mkdirSync(folder);
  const env = { HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const run = (program, ...args) => {
    const ran = new Deno.Command(program, { args, cwd: top, env, clearEnv: true }).outputSync();
    assert.ok(ran.success, new TextDecoder().decode(ran.stderr));
    return new TextDecoder().decode(ran.stdout);
  };
  const git = (...args) => run("/usr/bin/git", ...args);
  const remove = (path) => {
    try {
      Deno.removeSync(`${top}/${path}`, { recursive: true });
    } catch { /* It was not there. */ }
  };
  const clear = (path) => {
    const folder = dirname(path);
    if (folder !== "." && !isFolder(`${top}/${folder}`)) {
      clear(folder);
      Deno.mkdirSync(`${top}/${folder}`);
    }
    remove(path);
  };
  const write = (path, text, mode = 0o644) => {
    clear(path);
    Deno.writeTextFileSync(`${top}/${path}`, text, { mode });
  };
  git("init", "--quiet");
  for (const pair of [["user.name", "T"], ["user.email", "t@example.invalid"], ...config]) {
    git("config", "--global", ...pair);
  }
  for (const [path, text] of Object.entries(files)) write(path, text);
  git("add", "--all");
  git("commit", "--quiet", "--message", "Start");

  let [left, time, opened] = [Infinity, 0, null];
  const open = () =>
    opened ??= Git.at(top, env).then((real) => {
      const bytes = real.bytes.bind(real);
      real.bytes = (...args) => left-- > 0 ? bytes(...args) : Promise.reject(new Error("killed"));
      return real;
    });
  const leftOut = [];
  const restart = () => {
    left = Infinity;
    return new History({
      id: "a1",
      clock: { now: () => ++time },
      scratch,
      worktree: open,
      project: open,
      conversation: () => "00000000-0000-4000-8000-000000000000",
      onLeftOut: (paths) => leftOut.push(...paths),
    });
  };
  return {
    ...{ top, git, run, write, remove, restart, leftOut },
    read: (path) => Deno.readTextFileSync(`${top}/${path}`),
    link(path, target) {
      clear(path);
      Deno.symlinkSync(target, `${top}/${path}`);
    },
    dieAfter: (count) => left = count,
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}

function isFolder(path) {
  try {
    return Deno.lstatSync(path).isDirectory;
  } catch {
    return false;
  }
}

function filesIn(top, folder = "") {
  return Object.fromEntries([...Deno.readDirSync(`${top}/${folder}`)].flatMap((entry) => {
    const path = folder + entry.name;
    const file = `${top}/${path}`;
    if (path === ".git") return [];
    if (entry.isDirectory) return Object.entries(filesIn(top, `${path}/`));
    if (entry.isSymlink) return [[path, `link to ${Deno.readLinkSync(file)}`]];
    return [[path, `${Deno.statSync(file).mode & 0o100} ${Deno.readTextFileSync(file)}`]];
  }));
}

async function turn(history, work) {
  await history.beforeTurn();
  await history.startTurn();
  work();
  await history.endTurn();
}

const PATHS = [
  "a",
  "a/b",
  "a/b/c",
  "d/e.txt",
  "d",
  "f.crlf",
  "-x é\n",
  "n.strip",
  "s.secret",
  "d/.log",
];
const TEXTS = ["", "one\n", "two\n", "one\r\n", "mixed\r\nends\n", "\ufeff$Id$ out\n", "\0\x01"];
const path = fc.constantFrom(...PATHS.filter((name) => !name.endsWith(".log")));
const EDIT = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.tuple(
      fc.constant("write"),
      path,
      fc.constantFrom(...TEXTS),
      fc.constantFrom(0o644, 0o755),
    ),
  },
  fc.tuple(fc.constant("remove"), path),
  fc.tuple(fc.constant("link"), path, fc.constantFrom("d", "/nowhere")),
  fc.constantFrom(["git", "add", "--all"], ["git", "commit", "-qam", "More", "--allow-empty"]),
);
const STEP = fc.record({
  edits: fc.array(EDIT, { minLength: 1, maxLength: 5 }),
  kind: fc.constantFrom("turn", "turn", "rewind", "rewind", "kill", "kill"),
  pick: fc.nat(),
  gits: fc.integer({ min: 3, max: 22 }),
});

Deno.test("after any edits, rewinds and kills, every state comes back exactly", async () => {
  for (
    const steps of await fc.sample(fc.array(STEP, { minLength: 8, maxLength: 8 }), {
      seed: 18,
      numRuns: 3,
    })
  ) {
    using repo = rig({
      ".gitattributes":
        "* text=auto ident\n*.crlf eol=crlf\n*.strip filter=strip\n*.secret filter=crypt -text -ident\n",
      ".gitignore": "*.log\n",
      "f.crlf": "was\r\n",
      "n.strip": "kept out\n",
      "s.secret": "plain\n",
      "d/e.txt": "one\r\n",
    }, [
      ["filter.strip.clean", "sed s/out//"],
      ["filter.crypt.clean", "tr a-z b-za"],
      ["filter.crypt.smudge", "tr b-za a-z"],
    ]);
    repo.write("ignored.log", "mine");
    let history = repo.restart();
    const now = () => filesIn(repo.top);
    const states = [[{ turn: 0 }, now()]];
    let [turns, kept] = [0, 0];
    const gitsOwn = () => [
      Deno.readFileSync(`${repo.top}/.git/index`),
      repo.git("for-each-ref", "refs/heads", "refs/stash"),
    ];

    for (const { edits, kind, pick, gits } of [{ ...steps[0], kind: "turn" }, ...steps]) {
      const work = () => edits.forEach(([name, ...args]) => repo[name](...args));
      if (kind === "turn") {
        states.push([{ turn: ++turns, before: true }, now()]);
        await turn(history, work);
        states.push([{ turn: turns }, now()]);
        continue;
      }
      work();
      const [[point, wanted], before, own] = [states[pick % states.length], now(), gitsOwn()];
      if (kind === "kill") repo.dieAfter(gits);
      const done = await history.rewind(point).catch((error) =>
        assert.equal(error.message, "killed")
      );
      if (kind === "kill") history = repo.restart();
      if (done) assert.deepEqual([now(), done.skipped], [wanted, []]);
      if ((await history.read()).all.has(`kept-${kept + 1}`)) {
        states.push([{ kept: ++kept }, before]);
      } else assert.deepEqual(now(), before, "files changed before their state was kept");
      assert.deepEqual(gitsOwn(), own);
    }

    repo.git("reflog", "expire", "--expire=now", "--all");
    repo.git("gc", "--quiet", "--prune=now");
    for (const [point, wanted] of states) {
      await history.rewind(point);
      assert.deepEqual(now(), wanted, JSON.stringify(point));
    }
    assert.notEqual(repo.git("show", "refs/pond/turns/a1/start-1:s.secret"), "plain\n");
  }
});

Deno.test("a file comes back after a link to itself has stood in its folder's place", async () => {
  using repo = rig({ "d/e.txt": "one" });
  const history = repo.restart();
  await turn(history, () => repo.link("d", "d"));
  await turn(history, () => repo.write("d/e.txt", "two"));
  assert.equal(repo.git("show", "refs/pond/turns/a1/end-2:d/e.txt"), "two");
});

Deno.test("a rewind loses no ignored file, whichever turn brought the rule", async () => {
  using repo = rig({ "a.txt": "a", "out": "a file" });
  const history = repo.restart();
  await turn(history, () => repo.write(".env", "early", 0o600));
  await turn(history, () => {
    repo.write(".gitignore", ".env\ndist\n*.o\n");
    repo.write(".env", "late", 0o600);
    repo.write("dist/app.js", "built");
    repo.write("out/x.o", "object");
    repo.write("forced.o", "tracked");
    repo.git("add", "--force", "forced.o");
  });
  const before = filesIn(repo.top);

  const { kept, skipped, exposed } = await history.rewind({ turn: 1 });
  assert.deepEqual([skipped, exposed], [["out"], ["dist/app.js", "out/x.o"]]);
  assert.deepEqual(filesIn(repo.top), {
    "a.txt": "0 a",
    ".env": "0 early",
    "dist/app.js": "0 built",
    "out/x.o": "0 object",
  });
  assert.equal(Deno.statSync(`${repo.top}/.env`).mode & 0o777, 0o600);
  await history.rewind({ kept });
  assert.deepEqual(filesIn(repo.top), before);
});

Deno.test("a rewind says when it undoes other people's commits", async () => {
  using repo = rig({ "a.txt": "a" });
  const history = repo.restart();
  const commit = (path, ...flags) => {
    repo.write(path, path);
    repo.git("add", path);
    repo.git("commit", "--quiet", "--message", path, ...flags);
  };
  const warnings = async () => {
    const done = await history.rewind({ turn: 0 });
    return (await afterRewind((await history.read()).git, { base: "base" }, done)).join();
  };
  repo.git("branch", "base");
  await turn(history, () => commit("own"));
  assert.equal(await warnings(), "");
  commit("theirs", "--author", "R <r@example.invalid>");
  assert.match(await warnings(), /gained 1 commit from/);
  repo.git("branch", "--force", "base");
  assert.match(await warnings(), /gained 2 commits from/);
});

Deno.test("a file that is too large, or another repository's, is named and left alone", async () => {
  using repo = rig({ "grows": "small", "hidden": "one" });
  const history = repo.restart();
  repo.git("update-index", "--assume-unchanged", "hidden");
  await turn(history, () => {
    Deno.truncateSync(`${repo.top}/grows`, MAX_FILE_BYTES + 1);
    repo.write("hidden", "two\n");
    repo.write("inner/file", "theirs");
    repo.git("init", "--quiet", "inner");
    if (Deno.build.os === "linux") repo.run("/bin/sh", "-c", "echo x > \"$(printf 'caf\\351')\"");
  });
  assert.deepEqual(repo.leftOut, ["grows"]);
  const { git, all } = await history.read();
  const [{ files, leftOut }] = (await timelineOf(git, all)).turns;
  assert.deepEqual([files, leftOut], [Deno.build.os === "linux" ? 2 : 1, ["grows"]]);

  assert.deepEqual((await history.rewind({ turn: 0 })).skipped, ["grows"]);
  assert.equal(Deno.statSync(`${repo.top}/grows`).size, MAX_FILE_BYTES + 1);
  assert.deepEqual([repo.read("hidden"), existsSync(`${repo.top}/inner/file`)], ["one", true]);
  assert.doesNotMatch(repo.git("status", "--porcelain"), /caf/);
});
