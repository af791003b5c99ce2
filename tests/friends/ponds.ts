/** Several whole Ponds, each with its keyring and its clone, around one relay and one remote. */
import { startRelay, UNLIMITED } from "../relay/support/relay.ts";
import { Scope } from "../relay/support/scope.ts";
import { startKeyring } from "../support/keyring.ts";
import { eventually } from "../support/waiting.ts";
import { granted } from "../support/work.ts";
import { World } from "../support/world.ts";

/** Each Pond spells the remote's address in its own way. Git is sent to a bare repository. */
const SPELLINGS = [
  "https://git.test/acme/app.git",
  "git@git.test:Acme/app",
  "ssh://git@git.test:22/acme/app.git/",
];
export const PROJECT = "git.test/acme/app";

class Member {
  constructor(name, world) {
    this.name = name;
    this.world = world;
  }

  get friends() {
    return this.owner.state.friends;
  }

  get id() {
    return this.friends.me.id;
  }

  get group() {
    return this.friends.groups[0];
  }

  /** Opens its window, in a daemon that is started if none runs. */
  async open() {
    this.owner = await this.world.owner();
  }

  until(find) {
    return this.owner.until(find);
  }

  /** Makes a request about its first group. */
  call(command, args) {
    return this.owner.call(command, { group: this.group.id, ...args });
  }

  /** The same, for one that asks through a sheet, which is granted. */
  grant(command, args) {
    return granted(this.owner, command, { group: this.group?.id, ...args });
  }

  /** Resolves with the task of that title, once `holds` for it. */
  task(title, holds = () => true) {
    return eventually(
      async () =>
        (await this.owner.call("tasks.list")).find((task) => task.title === title && holds(task)),
      `${this.name}'s task "${title}" ${holds}`,
    );
  }

  /** The same, once its agent runs. An agent whose task ends before that is undone. */
  async started(title) {
    const task = await this.task(title, ({ agent }) => agent);
    await this.owner.status(task.agent, "idle");
    return task;
  }

  async post(title, more) {
    await this.call("task.post", { project: PROJECT, title, body: "Please.", ...more });
    return (await this.task(title)).number;
  }
}

/** Declares a test that gets a Pond for each name, with Friends still off and no window open. */
export function pondsTest(name, { names, ...options }, body) {
  const ignore = Deno.build.os !== "linux";
  if (ignore) name += " (Linux only: each Pond needs a keyring of its own)";
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using scope = new Scope();
    const relay = await startRelay(scope, { flags: UNLIMITED });
    const bare = scope.path("remote.git");
    const members = names.map((name, index) => {
      const world = new World(options);
      scope.defer(() => world.close());
      if (index === 0) world.git(world.folder, "clone", "--quiet", "--bare", world.repo, bare);
      world.git(world.repo, "config", "--global", `url.${bare}.insteadOf`, SPELLINGS[index]);
      world.git(world.repo, "remote", "add", "origin", SPELLINGS[index]);
      world.git(world.repo, "fetch", "--quiet", "origin");
      world.git(world.repo, "reset", "--quiet", "--hard", "origin/main");
      // This host is no GitHub, and nothing may try to reach it.
      world.write("tools/gh", "#!/bin/sh\nexit 1\n", 0o755);
      return new Member(name, world);
    });
    await Promise.all(
      members.map(async (member) => member.keyring = await startKeyring(member.world)),
    );
    await body(members, { relay, bare, scope });
  });
}

export function turnOn(members, relay) {
  return Promise.all(members.map(async (member) => {
    if (!member.owner) await member.open();
    await member.owner.call("project.add", { repo: member.world.repo });
    await member.owner.call("friends.turnOn", { name: member.name, relay: relay.url });
    await member.until(() => member.friends.connection.state === "online");
  }));
}

export async function befriend(inviter, joiner) {
  await granted(joiner.owner, "friends.open", await inviter.owner.call("friends.invite"));
  await inviter.owner.answer("yes");
  await joiner.until(() =>
    joiner.friends.friends.some(({ id, stage }) => id === inviter.id && stage === "friend")
  );
}

export async function admit(admin, member) {
  await befriend(admin, member);
  await admin.grant("group.add", { member: member.id });
  await member.until(() => member.group?.status === "ready" && member.group.projects[0]?.repo);
}

/** Turns Friends on for all, and puts them in one group, with the project linked. */
export async function formGroup(members, relay) {
  const [admin, ...others] = members;
  await turnOn(members, relay);
  await admin.owner.call("group.create", { name: "Team" });
  await admin.until(() => admin.group?.status === "ready");
  await admin.grant("group.link", { repo: admin.world.repo });
  for (const member of others) await admit(admin, member);
  for (const member of members) {
    await member.until(() =>
      member.group.members.length === members.length && member.group.projects[0]
    );
  }
}
