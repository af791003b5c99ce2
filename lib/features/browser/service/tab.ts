import type { CDPSession, Dialog, HTTPRequest, Page } from "puppeteer-core";
import { Changes } from "../../../base/async/changes.ts";
import type { BrowserTab } from "../api.ts";
import { BODY_MS, LOAD_MS, SETTLE_MS } from "../limits.ts";
import type { Gate } from "./gate.ts";
import { Journal } from "./journal.ts";
import { idOf, sessionOf } from "./puppeteer_internals.ts";
import { shown } from "./shown.ts";

/** A page may send itself on before Chrome's answer to the navigation is read. */
const LOADERS_KEPT = 8;
const OWN_SCHEMES = /^(https?|about|blob|data|chrome[\w-]*):/;

interface TabNeeds {
  gate: Gate;
  isPrivate(): boolean;
  changed(): void;
  popupComing(): void;
}

/** One page, and what is known of it without asking it, since it may be stuck. */
export class Tab {
  readonly journal: Journal;
  readonly changes = new Changes();
  readonly devtools: CDPSession;
  dialog: Dialog | null = null;
  /** The last address that the page was sent to, after any redirects, and its status. */
  requested = "";
  status = 0;
  isGone = false;
  hasCrashed = false;
  /** Whether the page has tried to download something since this was last cleared. */
  triedDownload = false;
  /** Likewise for an address that is for another program, such as `mailto:`. */
  triedProgram = false;
  #title = "";
  /** What an address bar would say. */
  #shownAddress = "";
  #isLoading = false;
  /** The newest navigations that brought a document. */
  #loaders: string[] = [];
  #awaited = new Set<HTTPRequest>();

  constructor(readonly id: number, readonly page: Page, private host: TabNeeds) {
    this.journal = new Journal(page, host.gate, host.isPrivate);
    this.devtools = sessionOf(page.mainFrame());
    this.changes.listen(host.changed);
    const update = (change: () => unknown) => {
      change();
      this.changes.notify();
    };
    page.on("close", () => update(() => this.isGone = true));
    page.on("error", () => {
      this.hasCrashed = true;
      this.close();
    });
    page.on("dialog", (dialog) => {
      if (dialog.type() === "beforeunload") dialog.accept().catch(() => {});
      else update(() => this.dialog = dialog);
    });
    page.on("framenavigated", () => this.changes.notify());
    const isPage = (request: HTTPRequest) =>
      request.isNavigationRequest() && request.frame() === page.mainFrame();
    page.on("request", (request) => {
      if (isPage(request)) [this.requested, this.status] = [request.url(), 0];
      if (request.isNavigationRequest() && !OWN_SCHEMES.test(request.url())) {
        this.triedProgram = true;
      }
      if (/^(xhr|fetch|script|document)$/.test(request.resourceType())) this.#awaited.add(request);
    });
    const finish = (request: HTTPRequest) => this.#awaited.delete(request) && this.changes.notify();
    page.on("requestfinished", finish).on("requestfailed", finish);
    page.on("response", (response) => {
      if (isPage(response.request())) this.status = response.status();
      // A stream never finishes, and nor does a fetch whose body the page does not read.
      if (response.request().resourceType() === "fetch") {
        setTimeout(finish, BODY_MS, response.request());
      }
    });
    this.devtools.on("Page.javascriptDialogClosed", () => update(() => this.dialog = null));
    this.devtools.on("Page.downloadWillBegin", () => this.triedDownload = true);
    // Puppeteer holds back a redirect's request until its headers come, and may never release it.
    this.devtools.on("Network.requestWillBeSent", ({ type, request }) => {
      if (type === "Document" && !OWN_SCHEMES.test(request.url)) this.triedProgram = true;
    });
    this.devtools.on("Page.windowOpen", host.popupComing);
    this.#followLoading(update);
  }

  get summary(): Omit<BrowserTab, "current"> {
    const { id, dialog } = this;
    const kind = dialog?.type() as "alert" | "confirm" | "prompt";
    return {
      id,
      title: this.#title,
      address: shown(this.hasFailed ? this.#shownAddress : this.page.url()),
      dialog: dialog && { kind, message: shown(dialog.message()) },
    };
  }

  /** Whether it shows Chrome's own error page. */
  get hasFailed(): boolean {
    return this.page.url().startsWith("chrome-error:");
  }

  get isLoading(): boolean {
    return this.#isLoading;
  }

  /** The browser process answers this, whatever the page is doing. */
  async readTitle(): Promise<void> {
    const info = await this.devtools.send("Target.getTargetInfo").catch(() => null);
    this.#title = shown(info?.targetInfo.title ?? "");
    this.#shownAddress = info?.targetInfo.url ?? "";
    this.host.changed();
  }

  /** Runs an input, then waits for the page load or the requests that it set off. */
  async settling(input: () => Promise<unknown>): Promise<void> {
    this.#awaited.clear();
    await input();
    // One turn of the page's event loop, in which a handler's work starts.
    await this.devtools.send("Runtime.evaluate", {
      expression: "new Promise((resolve) => setTimeout(resolve))",
      awaitPromise: true,
      silent: true,
    }, { timeout: SETTLE_MS }).catch(() => {});
    await this.changes.until(() => this.#awaited.size === 0 || this.isGone, { ms: SETTLE_MS });
    await this.loaded();
  }

  /** Chrome answers a navigation early, and may report the last page's load as over meanwhile. */
  async arrived(loader: string): Promise<void> {
    await this.changes.until(() => this.#loaders.includes(loader) || this.isGone, { ms: LOAD_MS });
  }

  async loaded(): Promise<void> {
    await this.changes.until(() => !this.#isLoading || this.isGone, { ms: LOAD_MS });
  }

  async close(): Promise<void> {
    this.isGone = true;
    this.changes.notify();
    await this.page.close().catch(() => {});
  }

  #followLoading(update: (change: () => unknown) => void): void {
    const set = (isLoading: boolean) => ({ frameId }: { frameId: string }) => {
      if (frameId !== idOf(this.page.mainFrame())) return;
      update(() => this.#isLoading = isLoading);
      if (!isLoading) this.readTitle();
    };
    this.devtools.on("Page.frameNavigated", ({ frame }) => {
      const { unreachableUrl = "" } = frame;
      if (unreachableUrl && !OWN_SCHEMES.test(unreachableUrl)) this.triedProgram = true;
      if (frame.parentId) return;
      update(() => this.#loaders = [frame.loaderId, ...this.#loaders].slice(0, LOADERS_KEPT));
    });
    this.devtools.on("Page.frameStartedLoading", set(true));
    this.devtools.on("Page.frameStoppedLoading", set(false));
  }
}
