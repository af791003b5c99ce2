/** The built page in Chromium, joined by the real relay to a real daemon as its owner. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { LIBRARY } from "../../lib/os/install/layout.ts";
import { findChrome } from "../../lib/os/platform/chrome.ts";
import { Relay } from "../../lib/apps/window/relay.ts";
import { Peer } from "../support/peer.ts";
import { eventually, PATIENCE_MS } from "../support/waiting.ts";
import { BUNDLED } from "../support/world.ts";

/** The other terminals that the window holds are in the page too, out of sight. */
export const SHOWN_TERMINAL = '.terminal-screen[aria-hidden="false"]';

const CHORD = Deno.build.os === "darwin" ? "Meta" : "Control+Shift";

/** Keeps what the page asks of the desktop. */
function recordingDesktop(accelerated) {
  const desktop = {
    accelerated,
    boards: { clipboard: "", selection: "" },
    listen: (listener) => desktop.listener = listener,
    copy: (board, text) => desktop.boards[board] = text,
    paste: (board) => Promise.resolve(desktop.boards[board]),
    /** The files or the picture on the clipboard. */
    offered: [],
    pasteFiles: () => Promise.resolve(desktop.offered),
    setBadge: (count) => desktop.badge = count,
    setTheme() {},
  };
  return desktop;
}

const DISABLED_FEATURES = [
  // These load two more pages for each window's address bar.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  // This list replaces Playwright's own, of which these matter here.
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/** Each test file has its own copy of this module, and so its own browser. */
let launched;

function sharedBrowser() {
  const executablePath = findChrome(Deno.env.get("HOME"));
  assert.ok(executablePath, "These tests need Chromium or Chrome.");
  return launched ??= chromium.launch({
    executablePath,
    args: [
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      `--disable-features=${DISABLED_FEATURES.join()}`,
    ],
  });
}

/** Only a program that is no test needs to call this. */
export async function closeBrowser() {
  await (await launched)?.close();
}

Deno.test.afterAll(closeBrowser);

/** Opens a window. When the world closes, any uncaught error in the page fails the test. */
export async function openWindow(world, { accelerated = false, older, ...context } = {}) {
  const viewport = { width: 1200, height: 760 };
  const [page] = await Promise.all([
    // The page has a context of its own, which closes with it.
    sharedBrowser().then((browser) => browser.newPage({ viewport, ...context })),
    world.json(["daemon", "status"]).then(({ running }) => running || world.startOwnedDaemon()),
  ]);
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  world.onClose(async () => {
    await page.close();
    if (errors.length > 0) throw new Error(`The page threw: ${errors.join("\n")}`);
  });

  const socket = world.nextWindowSocket();
  const ui = new Window(world, page, socket, recordingDesktop(accelerated));
  ui.errors = errors;
  let delivered = Promise.resolve();
  const relay = new Relay(older?.before(socket) ?? socket, {
    evaluate: (script) => delivered = delivered.then(() => page.evaluate(script)).catch(() => {}),
    setTitle() {},
    isMaximized: () => false,
    raise() {},
  }, ui.desktop);
  await page.exposeFunction("toHost", (posted) => {
    const { line } = JSON.parse(posted.slice(posted.indexOf("{")));
    const request = line && JSON.parse(line);
    if (request) ui.requests.push(request);
    if (!ui.dropped.has(request?.command)) relay.receive(posted);
  });
  await page.evaluate("globalThis.ipc = { postMessage: toHost }");
  const html = Deno.readTextFileSync(join(BUNDLED, LIBRARY, "page.html"));
  const [opened] = await Promise.all([world.pond([]), page.setContent(relay.prepare(html))]);
  assert.equal(opened.code, 0, opened.stderr);
  await page.getByRole("navigation").waitFor();
  return ui;
}

class Window {
  /** Every line that the page has sent. */
  requests = [];
  /** Commands that are recorded but kept from the daemon. */
  dropped = new Set();

  constructor(world, page, socket, desktop) {
    Object.assign(this, { world, page, desktop });
    /** Overhears the daemon. The page's requests own the ids, so it must send none with one. */
    this.daemon = new Peer(socket, { greet: false });
    this.daemon.acknowledges = false;
  }

  sent(command) {
    return this.requests.filter((request) => request.command === command).map(({ args }) => args);
  }

  /** Resolves once the page has drawn a frame, and all that it has posted has arrived. */
  flush() {
    return this.page.evaluate(async () => {
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
      await toHost("{}");
    });
  }

  chord(key) {
    return this.page.keyboard.press(`${CHORD}+${key}`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  row(title) {
    return this.page.locator(".agent-row", { has: this.page.getByText(title, { exact: true }) });
  }

  /** Starts an agent from the command line, and waits until it is idle. */
  async add(title, ...args) {
    const { id } = await this.world.json(["new", "--title", title, ...args]);
    return this.daemon.status(id, "idle");
  }

  /** Shows an agent, and waits until its terminal has the keyboard. */
  async show(title) {
    await this.row(title).click();
    await this.page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
    await this.page.locator(".xterm textarea:focus").waitFor({ state: "attached" });
  }

  async command(query) {
    await this.chord("K");
    await this.page.getByRole("combobox", { name: "Search" }).fill(query);
    await this.page.keyboard.press("Enter");
  }

  /** Clicks a sheet's grant button once it has lit up. Returns what the sheet said. */
  async grant(label) {
    const sheet = this.page.locator(".sheet");
    const button = sheet.getByRole("button", { name: label, exact: true, disabled: false });
    await button.waitFor();
    const text = await sheet.innerText();
    await button.click();
    await sheet.waitFor({ state: "detached" });
    return text;
  }

  /** Types a line into the terminal in view. */
  async run(line) {
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
  }

  /** Types a line into an agent's terminal behind the page's back. */
  async runIn(id, line) {
    const terminal = await this.daemon.terminal(id);
    const data = new TextEncoder().encode(`${line}\r`).toBase64();
    this.daemon.send({ command: "terminal.input", args: { terminal, data } });
  }

  /** Has a stand-in for Claude Code report a state, as the real one does. */
  report(id, state) {
    return this.runIn(id, `printf '\\033]7501;state=${state}\\033\\\\'`);
  }

  /** A connection that is the agent. */
  inside(id) {
    return this.world.peerFrom((command) => this.runIn(id, `${command} &`));
  }

  /** The rows that the terminal in view has drawn. */
  async rows() {
    const rows = await this.page.locator(`${SHOWN_TERMINAL} .xterm-rows > div`).allTextContents();
    return rows.map((row) => row.replaceAll("\u00a0", " ").trimEnd());
  }

  async sees(pattern) {
    try {
      return await eventually(async () => (await this.rows()).join("\n").match(pattern), pattern);
    } catch (error) {
      throw new Error(`${error.message} in:\n${(await this.rows()).join("\n")}`);
    }
  }

  async close() {
    this.daemon.close();
    await this.page.close();
    await eventually(async () => !(await this.world.json(["daemon", "status"])).window);
  }
}
