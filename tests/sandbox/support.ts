/** A scratch user with made-up secrets, a worktree inside the Pond folder, and one skill. */
import { steering } from "../support/steering.ts";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { homeAt } from "../../lib/os/home.ts";
import { sandboxSystem } from "../../lib/os/platform/sandbox.ts";
import { findBackEnd } from "../../lib/core/sandbox/probe.ts";
import { openSandbox } from "../../lib/features/skills/sandbox.ts";
import { addSkills } from "../../lib/features/skills/add.ts";
import { loadSkill } from "../../lib/features/skills/store.ts";
import { PATIENCE_MS } from "../support/waiting.ts";
import { ROOT, World } from "../support/world.ts";

export const SECRET = "made-up-secret-0451";

const BACK_ENDS = sandboxSystem.backEnds.map((name) => ({
  name,
  backEnd: findBackEnd(name, Deno.env.toObject()),
}));

export const BACK_END = BACK_ENDS.find(({ backEnd }) => backEnd)?.backEnd;
export const NEEDS_BACK_END = { skip: BACK_END ? undefined : "no back end is installed" };

/** The words that run entries.ts. */
export function entry(...args) {
  const flags = ["-A", "--no-check", "--node-modules-dir=manual", `--config=${ROOT}/deno.json`];
  const env = [`DENO_DIR=${ROOT}/.tools/test-cache`, "DENO_NO_UPDATE_CHECK=1"];
  const script = `${import.meta.dirname}/entries.ts`;
  return ["/usr/bin/env", ...env, Deno.execPath(), "run", ...flags, script, ...args];
}

/** It never starts Pond, so these tests need no build. */
class Scene extends World {
  pond() {}

  constructor(options) {
    super(options);
    // Each of these means something to a shell or to nono.
    this.pondHome = `${this.home}/po,nd $HOME *`;
    this.place = homeAt(this.pondHome);
    this.project = `${this.place.worktrees}/app/task`;
    this.git(this.repo, "worktree", "add", "--quiet", this.project);
    this.key = this.write(".ssh/id_ed25519", SECRET);
    this.login = { ...this.env, PATH: `${this.home}/tools:/usr/bin:/bin`, API_TOKEN: SECRET };
  }

  /** Writes files into a new folder, and returns that. Scripts are executable. */
  source(files, name = "demo") {
    const folder = `${this.folder}/sources/${crypto.randomUUID().slice(0, 8)}/${name}`;
    for (const [path, content] of Object.entries(files)) {
      this.write(`${folder}/${path}`, content, `${content}`.startsWith("#!") ? 0o755 : 0o644);
    }
    return folder;
  }

  add(where) {
    return addSkills(this.place, where, { cwd: this.folder, login: this.login });
  }

  async open(backEnd, { files = {}, ...options } = {}) {
    await this.add(this.source({ "SKILL.md": "Be helpful.\n", ...files }));
    this.skill = await loadSkill(this.place, "demo");
    const { place: home, project, login } = this;
    return openSandbox(this.skill, { home, steering, project, login, backEnd, ...options });
  }

  link(target, path) {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.symlinkSync(target, path);
  }

  async run(program, args, { input, ...options } = {}) {
    const child = spawn(program, args, {
      cwd: this.project,
      env: this.login,
      timeout: PATIENCE_MS,
      ...options,
    });
    child.stdin.on("error", () => {}).end(input);
    const text = async (stream) => (await stream.setEncoding("utf8").toArray()).join("");
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "exit"),
    ]);
    return { code, out, err };
  }
}

export function sceneTest(name, body, { skip, ...options } = {}) {
  Deno.test({
    name: skip ? `${name} (skipped: ${skip})` : name,
    ignore: Boolean(skip),
    sanitizeOps: false,
    sanitizeResources: false,
  }, async (t) => {
    const scene = new Scene(options);
    try {
      await body(scene, t);
    } finally {
      await scene.close();
    }
  });
}

/** Declares the test once for each of the system's back ends. */
export function backEndTest(name, body, { skip } = {}) {
  for (const { name: which, backEnd } of BACK_ENDS) {
    sceneTest(`${which}: ${name}`, (scene, t) => body(scene, backEnd, t), {
      skip: backEnd ? skip : `${which} is not installed`,
    });
  }
}

export const refusal = (code) => (error) => error.failure?.code === code;
