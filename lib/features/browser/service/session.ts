import type { BrowserContext, Page, Target } from "puppeteer-core";
import { Changes } from "../../../base/async/changes.ts";
import type { BrowserTab } from "../api.ts";
import { MAX_TABS, POPUP_MS, VIEWPORT } from "../limits.ts";
import type { Confirmation } from "../link_protocol.ts";
import { webAddress } from "../origin.ts";
import { refusal } from "../refusals.ts";
import type { Chrome } from "./chrome.ts";
import type { Gate } from "./gate.ts";
import { greet } from "./greeting.ts";
import { LiveView } from "./live_view.ts";
import { Proxy } from "./proxy.ts";
import { Tab } from "./tab.ts";

export interface SessionNeeds {
  gate: Gate;
  confirm(confirmation: Confirmation): Promise<void>;
  report(tabs: BrowserTab[]): void;
  /** Gives paths at which Chrome can read these files, until `clear`. */
  uploads: { readable(paths: string[]): Promise<string[]>; clear(): Promise<void> };
}

/** Titles and addresses can change without end, so the daemon hears of them at most this often. */
const REPORT_MS = 100;

/** One agent's browser context: its proxy, its cookies and its tabs. */
export class Session {
  readonly view = new LiveView(() => this.current, () => this.readTitles());
  viewport = VIEWPORT;
  isTakenOver = false;
  /** The first number that no element has had as its reference. */
  nextRef = 1;
  /** Aborts the running action. */
  running = new AbortController();
  /** The one that was current last comes last. */
  #tabs: Tab[] = [];
  #adopted = new WeakMap<Page, Tab>();
  /** The page that greeted the proxy, until it becomes the first tab. */
  #spare: Page | null = null;
  #lastTab = 0;
  #isPopupComing = false;
  #popups = new Changes();
  #granted: string[] = [];
  #reported = "";
  #reportTimer?: ReturnType<typeof setTimeout>;

  private constructor(
    private context: BrowserContext,
    private proxy: Proxy,
    readonly host: SessionNeeds,
  ) {}

  static async open(chrome: Chrome, host: SessionNeeds): Promise<Session> {
    const browser = await chrome.browser;
    const proxy = new Proxy(host.gate);
    let context: BrowserContext | undefined;
    try {
      context = await browser.createBrowserContext({
        proxyServer: await proxy.listen(),
        proxyBypassList: ["<-loopback>"],
        downloadBehavior: { policy: "deny" },
      });
      const session = new Session(context, proxy, host);
      session.#spare = await greet(context, { proxy, chrome });
      context.on("targetcreated", (target) => session.#adoptPopup(target).catch(() => {}));
      return session;
    } catch (error) {
      proxy.close();
      await context?.close();
      throw error;
    }
  }

  get current(): Tab | undefined {
    return this.#tabs.at(-1);
  }

  get tabs(): BrowserTab[] {
    return this.#tabs.map((tab) => ({ ...tab.summary, current: tab === this.current }))
      .sort((a, b) => a.id - b.id);
  }

  tab(id: number): Tab {
    const tab = this.#tabs.find((one) => one.id === id);
    if (!tab) throw refusal("browser-no-tab");
    return tab;
  }

  async newTab(): Promise<Tab> {
    if (this.#tabs.length >= MAX_TABS) throw refusal("browser-too-many-tabs");
    const page = this.#spare ?? await this.context.newPage();
    this.#spare = null;
    const tab = this.#adopt(page);
    await this.select(tab);
    return tab;
  }

  async select(tab: Tab): Promise<void> {
    this.#tabs = [...this.#tabs.filter((one) => one !== tab), tab];
    this.#changed();
    await tab.page.bringToFront();
    if (!tab.dialog) await tab.page.setViewport(this.viewport);
  }

  /** Chrome does not say when a script changes a title. */
  async readTitles(): Promise<void> {
    await Promise.all(this.#tabs.map((tab) => tab.readTitle()));
  }

  /** Waits for a tab that a page has asked for, so that an action's result can name it. */
  async popupsAdopted(): Promise<void> {
    if (!this.#isPopupComing) return;
    await this.#popups.until(() => !this.#isPopupComing, { ms: POPUP_MS });
    this.#isPopupComing = false;
    await this.current?.loaded();
  }

  /** Also closes the tabs that show an origin whose grant has gone. */
  async keep(granted: string[]): Promise<void> {
    const revoked = this.#granted.filter((origin) => !granted.includes(origin));
    this.#granted = granted;
    this.host.gate.keep(granted);
    const shows = (tab: Tab) => revoked.includes(webAddress(tab.page.url())?.origin ?? "");
    await Promise.all(this.#tabs.filter(shows).map((tab) => tab.close()));
    this.report();
  }

  report(): void {
    clearTimeout(this.#reportTimer);
    this.#reportTimer = undefined;
    const { tabs } = this;
    if (JSON.stringify(tabs) === this.#reported) return;
    this.#reported = JSON.stringify(tabs);
    this.host.report(tabs);
  }

  async close(): Promise<void> {
    this.running.abort();
    this.view.stop();
    this.proxy.close();
    this.host.gate.close();
    await this.context.close().finally(this.host.uploads.clear);
  }

  async #adoptPopup(target: Target): Promise<void> {
    const page = await target.page();
    if (!page || this.#adopted.has(page)) return;
    if (this.#tabs.length >= MAX_TABS) await page.close();
    else await this.select(this.#adopt(page));
    this.#isPopupComing = false;
    this.#popups.notify();
  }

  #adopt(page: Page): Tab {
    const known = this.#adopted.get(page);
    if (known) return known;
    const tab = new Tab(++this.#lastTab, page, {
      gate: this.host.gate,
      isPrivate: () => this.isTakenOver,
      changed: () => this.#changed(),
      popupComing: () => this.#isPopupComing = true,
    });
    this.#adopted.set(page, tab);
    return tab;
  }

  #changed(): void {
    const before = this.current;
    this.#tabs = this.#tabs.filter(({ isGone }) => !isGone);
    if (this.current && this.current !== before) this.select(this.current).catch(() => {});
    this.view.follow();
    this.#reportTimer ??= setTimeout(() => this.report(), REPORT_MS);
  }
}
