/**
 * Friends as the daemon runs it, with its real service, sheets and git, all in the test's process.
 * Only agents are stand-ins: a start is recorded, and runs nothing.
 */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { duplexPair } from "node:stream";
import { Changes } from "../../lib/base/async/changes.ts";
import { systemClock } from "../../lib/base/async/clock.ts";
import { Projects } from "../../lib/core/agents/projects.ts";
import { SealedStore } from "../../lib/core/settings/sealed_store.ts";
import { Settings } from "../../lib/core/settings/settings.ts";
import { Sheets } from "../../lib/core/sheets/sheets.ts";
import { openDatabase } from "../../lib/core/store/database.ts";
import { friendsFeature } from "../../lib/features/friends/daemon.ts";
import { serveFriends } from "../../lib/features/friends/service/service.ts";
import { PATIENCE_MS } from "../support/waiting.ts";

export const PROJECT = "git.test/acme/app";

/** A member's own way to the relay, which can be cut. */
export async function startLine(scope, relay) {
  const sockets = new Set();
  const line = {
    port: relay.port,
    isUp: true,
    cut: () => sockets.forEach((socket) => socket.destroy()),
  };
  const server = createServer({ noDelay: true }, (near) => {
    if (!line.isUp) return near.destroy();
    const far = connect({ port: line.port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.add(from);
      from.on("error", () => {}).on("close", () => (sockets.delete(from), to.destroy())).pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.defer(() => (line.cut(), void server.close()));
  return Object.assign(line, { url: `http://127.0.0.1:${server.address().port}` });
}

export class Member {
  agents = [];
  feed = [];
  /** Called at the last moment before an agent would run. */
  onStart = () => {};
  /** Returns the grant for a sheet, null for no, or undefined to leave it open. */
  answer = (sheet) => sheet.grants[0].id;
  isLocked = false;
  #secret = null;
  #keyring = {
    read: () => this.isLocked ? Promise.reject(new Error("locked")) : Promise.resolve(this.#secret),
    write: (secret) => Promise.resolve(void (this.#secret = secret)),
  };
  #database = openDatabase(":memory:");
  #repos = new Set();

  static async start(scope, relay, name) {
    const member = new Member(name, scope.path(name), await startLine(scope, relay));
    scope.defer(() => member.stop());
    await member.open();
    await member.call("friends.turnOn", { name, relay: member.line.url });
    await member.until(() => member.isOnline);
    return member;
  }

  constructor(name, folder, line) {
    Object.assign(this, { name, folder, line, repo: `${folder}/app` });
    this.env = { PATH: "/usr/bin:/bin", HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
    Deno.mkdirSync(this.repo, { recursive: true });
    this.repo = Deno.realPathSync(this.repo);
    const make = `git init -q -b main && git remote add origin https://${PROJECT} &&
      git -c user.name=Test -c user.email=test@example.invalid commit -q --allow-empty -m Start`;
    execFileSync("/bin/sh", ["-c", make], { cwd: this.repo, env: this.env });
    this.#repos.add(this.repo);
  }

  async open() {
    const changes = this.changes = new Changes();
    let isLive = true, served, saving;
    const store = this.store = new SealedStore(`${this.folder}/sealed`, this.#keyring);
    // A daemon that has stopped reads and saves nothing more.
    const living = {
      withdrawals: store.withdrawals,
      canSave: true,
      get isKnown() {
        return store.isKnown;
      },
      get hasFile() {
        return store.hasFile;
      },
      get: (name) => isLive ? store.get(name) : undefined,
      set: (name, value) => isLive ? saving = store.set(name, value) : Promise.resolve(),
    };
    const home = { friends: `${this.folder}/friends.db`, worktrees: `${this.folder}/worktrees` };
    const loginShell = { get: () => ({ env: this.env }), starter: this.env };
    const records = {
      projects: () => [...this.#repos].map((repo) => ({ repo })),
      saveProject: ({ repo }) => this.#repos.add(repo),
      removeProject: (repo) => this.#repos.delete(repo),
    };
    const feed = { add: (_agent, _kind, text) => this.feed.push(text) };
    const clock = systemClock;
    const settings = this.settings = new Settings(store, changes);
    await settings.ready;
    const hooks = { run: () => [] };
    this.projects = new Projects({ records, settings, loginShell, changes, home, hooks });
    this.sheets = new Sheets({ clock, changes, note: feed.add, ensureWindow: async () => {} });
    changes.listen(() =>
      queueMicrotask(() => {
        for (const sheet of this.sheets.queue) {
          const grant = this.answer(sheet);
          if (grant !== undefined) this.sheets.answer(sheet.id, grant);
        }
      })
    );
    const create = async ({ repo, title, beforeStart }) => {
      const id = crypto.randomUUID().slice(0, 8);
      const agent = { id, status: "idle", record: { id, repo, title } };
      this.agents.push(agent);
      await beforeStart(agent).catch((error) => {
        this.agents.splice(this.agents.indexOf(agent), 1);
        throw error;
      });
      if (isLive) this.onStart(agent);
      return agent;
    };
    this.feature = friendsFeature({
      ...{ changes, clock, feed, home, loginShell, store: living, database: this.#database },
      ...{ projects: this.projects, sheets: this.sheets, settings },
      agents: { all: this.agents, calling: (caller) => caller },
      lifecycle: { create, readyToStart() {} },
      notifications: { show() {}, withdraw() {}, isOut: () => false },
      hasSkill: () => false,
      launchService() {
        const [ours, theirs] = duplexPair();
        ours.on("close", () => theirs.destroy());
        served = serveFriends(theirs);
        return ours;
      },
    });
    this.stop = () => {
      isLive = false;
      changes.notify();
      return Promise.all([served, saving?.catch(() => {})]);
    };
    await this.call("friends.list");
  }

  async restart() {
    await this.stop();
    await this.open();
  }

  get state() {
    return this.feature.state().friends;
  }

  get id() {
    return this.state.me.id;
  }

  get group() {
    return this.state.groups[0];
  }

  get isOnline() {
    return this.state.connection.state === "online";
  }

  get waiting() {
    return this.group.waiting.map(({ text }) => text);
  }

  /** Makes a request about its first group. `caller` is an agent, for one that an agent makes. */
  async call(name, args, caller) {
    const { args: schema, run } = this.feature.commands[name];
    const asker = { key: "owner", signal: new AbortController().signal };
    return await run(schema.parse({ group: this.group?.id, ...args }), { asker, caller });
  }

  /** Resolves with what `find` resolves to, once that is truthy. */
  async until(find) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      let hasChanged = false;
      const stop = this.changes.listen(() => hasChanged = true);
      const found = await find();
      const goesOn = !found && await this.changes.until(() => hasChanged, { signal });
      stop();
      if (found) return found;
      if (!goesOn) throw new Error(`${this.name} timed out waiting for ${find}`);
    }
  }

  tasks() {
    return this.call("tasks.list");
  }

  task(title, holds = () => true) {
    return this.until(async () =>
      (await this.tasks()).find((task) => task.title === title && holds(task))
    );
  }

  /** Resolves with the first note that matches. */
  told(pattern) {
    return this.until(() => this.state.notes.find(({ text }) => pattern.test(text)));
  }

  post(title) {
    return this.call("task.post", { project: PROJECT, title, body: "Please." });
  }

  /** Makes a request about the task of that title. */
  async on(title, verb, args) {
    return this.call(`task.${verb}`, { number: (await this.task(title)).number, ...args });
  }

  withdraw(kind) {
    const { id } = this.group.waiting.find((item) => item.kind === kind);
    return this.call("group.withdraw", { id });
  }

  async goOffline() {
    this.line.isUp = false;
    this.line.cut();
    await this.until(() => this.state.connection.state === "offline");
  }

  async goOnline() {
    this.line.isUp = true;
    await this.call("friends.retry");
    await this.until(() => this.isOnline);
  }

  settled() {
    return this.until(() =>
      this.isOnline && (!this.group || (this.group.status === "ready" && !this.group.unsent))
    );
  }
}

export async function befriend(inviter, joiner) {
  await joiner.call("friends.open", await inviter.call("friends.invite"));
  await joiner.until(() =>
    joiner.state.friends.some(({ id, stage }) => id === inviter.id && stage === "friend")
  );
}

/** The first is the admin, and a friend of each of the others. */
export async function startGroup(scope, relay, names) {
  const members = await Promise.all(names.map((name) => Member.start(scope, relay, name)));
  const [admin, ...others] = members;
  await admin.call("group.create", { name: "Team" });
  await admin.call("group.link", { repo: admin.repo });
  await Promise.all(others.map((member) => befriend(admin, member)));
  for (const { id } of others) await admin.call("group.add", { member: id });
  for (const member of members) {
    await member.until(() => member.group?.members.length === names.length);
    await member.settled();
  }
  return members;
}
