/** Joins the page to the daemon's socket and to the desktop. */
import type { Duplex } from "node:stream";
import { type Desktop, PAGE_ADDRESS } from "../../os/desktop/desktop.ts";
import { FAREWELL } from "../../protocol/channel.ts";
import { LineSplitter } from "../../protocol/lines.ts";
import { type HostMessage, type PageMessage, type PageSetup, SETUP_SLOT } from "./bridge.ts";
import { readOffered } from "./host_files.ts";

/** The state of hundreds of agents, or a sheet with a long diff, is one line. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;
/** Past this the socket is left unread, so that a stalled page is the daemon's slow client. */
const MAX_UNHANDLED_DELIVERIES = 32;

/** A window that shows one page. */
export interface View {
  evaluate(script: string): void;
  setTitle(title: string): void;
  isMaximized(): boolean;
  raise(): void;
  close(): void;
}

export class Relay {
  /** Whether the daemon has said that it stops on purpose. */
  hasHadFarewell = false;
  #token = crypto.randomUUID();
  #unhandled = 0;
  #reloads = -1;
  /** From a page's reload to its handshake, what the daemon says is for the page before. */
  #isReloading = false;
  #hasGreeted = false;
  #isLost = false;

  constructor(private daemon: Duplex, private view: View, private desktop: Desktop) {
    const splitter = new LineSplitter(MAX_LINE_BYTES);
    daemon.on("data", (chunk: Uint8Array) => {
      const lines = splitter.push(chunk);
      this.hasHadFarewell ||= lines.includes(JSON.stringify(FAREWELL));
      if (lines.length === 0 || this.#isReloading) return;
      if (++this.#unhandled >= MAX_UNHANDLED_DELIVERIES) daemon.pause();
      this.#deliver({ type: "lines", lines });
    });
    desktop.listen({
      dropped: async (paths, at) => {
        const files = await readOffered(paths.map((path) => ({ path })));
        this.#deliver({ type: "dropped", files, ...at });
      },
      menu: (action) => this.#deliver({ type: "menu", action }),
      notificationClicked: (key) => {
        view.raise();
        this.#deliver({ type: "notification-clicked", key });
      },
    });
  }

  /** Returns the built page as this window must load it. Call it for each load. */
  prepare(page: string): string {
    this.#isReloading = ++this.#reloads > 0;
    this.#unhandled = 0;
    this.daemon.resume();
    const { accelerated } = this.desktop;
    const setup: PageSetup = { token: this.#token, accelerated, reloads: this.#reloads };
    const content = encodeURIComponent(JSON.stringify(setup));
    return page.replace(SETUP_SLOT, `<meta name="pond-setup" content="${content}">`);
  }

  /** Takes what a page posted: the token, then a `PageMessage`. Anything else is dropped. */
  receive(posted: string): void {
    if (!posted.startsWith(this.#token)) return;
    const message: PageMessage = JSON.parse(posted.slice(this.#token.length));
    switch (message.type) {
      case "line":
        return this.#pass(message.line);
      case "received":
        if (--this.#unhandled < MAX_UNHANDLED_DELIVERIES) this.daemon.resume();
        return;
      case "active":
        return;
      case "raise":
        return this.view.raise();
      case "title":
        return this.view.setTitle(message.title);
      case "theme":
        return this.desktop.setTheme(message.theme);
      case "badge":
        return this.desktop.setBadge(message.count);
      case "resized":
        return this.#deliver({ type: "frame", isMaximized: this.view.isMaximized() });
      case "close":
        return this.view.close();
      case "copy":
        return this.desktop.copy(message.board, message.text);
      case "paste":
        return void this.#paste(message);
    }
  }

  async #paste({ board, id, withFiles }: Extract<PageMessage, { type: "paste" }>): Promise<void> {
    const text = await this.desktop.paste(board);
    const offered = withFiles ? await this.desktop.pasteFiles({ withPicture: text === "" }) : [];
    this.#deliver({ type: "pasted", id, text, files: await readOffered(offered) });
  }

  reportLoss(): void {
    this.#isLost = true;
    this.#deliver({ type: "lost" });
  }

  #pass(line: string): void {
    // Each page starts with a handshake, and the daemon takes only one.
    const isSecondHello = this.#isReloading && this.#hasGreeted;
    [this.#isReloading, this.#hasGreeted] = [false, true];
    if (this.#isLost) this.reportLoss();
    else if (!isSecondHello) this.daemon.write(`${line}\n`);
  }

  #deliver(message: HostMessage): void {
    // No page can forge `location`, so a foreign one never sees the message.
    this.view.evaluate(
      `if (location.href === "${PAGE_ADDRESS}") void pondReceive(${JSON.stringify(message)})`,
    );
  }
}
