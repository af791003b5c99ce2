/** `Browsers` with the real service and Chromium, a scripted owner, and loopback servers. */
import assert from "node:assert/strict";
import { refusal } from "../../lib/core/refusals.ts";
import { BrowserAction, OwnerInput } from "../../lib/features/browser/actions.ts";
import { Browsers } from "../../lib/features/browser/browsers.ts";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { findChrome } from "../../lib/os/platform/chrome.ts";
import { kernel } from "../../lib/os/platform/kernel.ts";
import { GRACE_MS } from "../../lib/os/process/launch_service.ts";
import { spawnWithSocket } from "../../lib/os/process/spawn_with_socket.ts";
import { TestClock } from "../relay/support/test_clock.ts";
import { ended } from "../support/waiting.ts";

export const ENTRY = `${import.meta.dirname}/service_entry.ts`;

export function browserTest(name, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async (t) => {
    await using rig = new Rig();
    const step = (name, fn) => t.step({ name, fn, sanitizeOps: false, sanitizeResources: false });
    await body(rig, step);
  });
}

export function refuses(promise, code) {
  return assert.rejects(promise, (error) => (assert.equal(error.failure?.code, code), true));
}

class Rig extends AsyncDisposableStack {
  folder = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "pond-" }));
  clock = new TestClock();
  chrome = findChrome(Deno.env.get("HOME"));
  command = [Deno.execPath(), "run", "--no-prompt", ...PERMISSIONS.pond, ENTRY];
  sealed = new Map();
  /** Which agent each process belongs to, with its children. */
  processes = new Map();
  questions = [];
  launches = 0;
  /** The owner: returns the id of a grant, or nothing to say no. */
  answer = () => null;
  #agents = new Map();

  constructor() {
    super();
    Deno.writeTextFileSync(`${this.folder}/lookups`, "");
    this.defer(() => Deno.remove(this.folder, { recursive: true }));
    this.browsers = new Browsers({
      clock: this.clock,
      launch: () => {
        this.launches++;
        const env = {
          HOME: Deno.env.get("HOME"),
          PATH: `${this.folder}/bin:/usr/bin:/bin`,
          DENO_NO_UPDATE_CHECK: "1",
        };
        const [program, ...args] = [...this.command, `${this.folder}/lookups`];
        return spawnWithSocket(program, { args, env, graceMs: GRACE_MS });
      },
      chrome: () => this.chrome,
      home: this.folder,
      agent: (id) => this.#agents.get(id),
      // A child that another test has just forked holds this process's sockets for a moment.
      agentOf: (pid) =>
        this.processes.get(pid) ?? this.processes.get(kernel.process(pid)?.parent) ?? null,
      sealedOrigins: (repo) => this.sealed.get(repo) ?? [],
      setSealedOrigins: (repo, origins) => Promise.resolve(void this.sealed.set(repo, origins)),
      ask: async (question, asker) => {
        this.questions.push(question);
        const grant = await this.answer(question, asker);
        if (!grant) throw refusal("denied");
        return grant;
      },
      note() {},
      changed() {},
    });
    this.defer(async () => {
      const running = this.family();
      this.browsers.close();
      await Promise.all(running.map(ended));
    });
  }

  /** The names that the service has looked up. */
  get lookups() {
    return Deno.readTextFileSync(`${this.folder}/lookups`).split("\n").filter(Boolean);
  }

  /** The service's pid, and then those of Chrome and its helpers. */
  family() {
    const all = kernel.pids().flatMap((pid) => kernel.process(pid) ?? []).filter((p) => !p.zombie);
    const isService = ({ pid, parent }) =>
      parent === Deno.pid && kernel.environmentOf(pid).some((one) => one.includes(this.folder));
    const found = new Set(all.filter(isService).map(({ pid }) => pid));
    for (const pid of found) all.forEach((one) => one.parent === pid && found.add(one.pid));
    return [...found];
  }

  /** Serves `pages`, by path: HTML, or a function from a request to a response. */
  serve(pages = {}, options = {}) {
    const site = { pages, requests: [], sockets: new Set() };
    const stopped = new AbortController();
    const listen = { hostname: "127.0.0.1", port: 0, onListen() {}, signal: stopped.signal };
    const server = Deno.serve({ ...listen, ...options }, (request) => {
      const { pathname, search } = new URL(request.url);
      if (pathname !== "/favicon.ico") site.requests.push(pathname + search);
      if (request.headers.get("upgrade") === "websocket") {
        const { socket, response } = Deno.upgradeWebSocket(request);
        socket.onopen = () => site.sockets.add(socket);
        socket.onclose = () => site.sockets.delete(socket);
        return response;
      }
      const page = pages[pathname] ?? "<title>Other</title>Another page";
      if (typeof page === "function") return page(request);
      const type = pathname.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8";
      const headers = { "content-type": type, "cache-control": "no-store" };
      return new Response(page, { headers });
    });
    this.defer(() => stopped.abort());
    const { port } = server.addr;
    return Object.assign(site, { port, origin: `http://127.0.0.1:${port}` });
  }

  /** An agent whose port block is the one port of `site`. */
  agent(id, site, repo = "/project") {
    const worktree = `${this.folder}/${id}'s é`;
    Deno.mkdirSync(worktree);
    const ports = { first: site?.port ?? 0, count: 1 };
    this.#agents.set(id, { id, title: `Agent ${id}`, repo, worktree, ports });
    const { browsers } = this;
    const act = (action, args = {}, signal = new AbortController().signal) =>
      browsers.act(id, BrowserAction.parse({ action, ...args }), { key: `agent ${id}`, signal });
    const read = async () => (await act("snapshot")).page;
    /** The reference of the element with this name. */
    const ref = async (name) => {
      const page = await read();
      const found = new RegExp(`"${RegExp.escape(name)}"[a-z -]* \\[(e\\d+)\\]`).exec(page);
      assert.ok(found, `No "${name}" in:\n${page}`);
      return found[1];
    };
    return {
      id,
      worktree,
      act,
      read,
      ref,
      go: (url) => act("navigate", { url }),
      on: async (name, action, args) => act(action, { ref: await ref(name), ...args }),
      press: (...keys) => act("keys", { keys }),
      sees: (text) => act("wait", { text, seconds: 30 }),
      owner: (input, args) => browsers.input(id, OwnerInput.parse({ input, ...args })),
      state: () => browsers.state(id),
    };
  }
}
