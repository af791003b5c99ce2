import { basename, dirname } from "node:path";
import { discard } from "../../../base/files.ts";
import { isSnap } from "../../../os/platform/chrome.ts";
import { isRefusal } from "../refusals.ts";
import { type Chrome, startChrome } from "./chrome.ts";
import { Session, type SessionNeeds } from "./session.ts";

/** The one Chrome, started a second time if a managed policy does not go with its preferences. */
export class Launcher {
  #chrome: Chrome;
  #hasOpened = false;
  #isClosed = false;

  constructor(private program: string, private folder: string, private lost: () => void) {
    this.#chrome = this.#start({ isManaged: false });
  }

  get browser(): Chrome["browser"] {
    return this.#chrome.browser;
  }

  async open(needs: Omit<SessionNeeds, "uploads">): Promise<Session> {
    const chrome = this.#chrome;
    try {
      const session = await Session.open(chrome, { ...needs, uploads: this.#uploads() });
      this.#hasOpened = true;
      return session;
    } catch (error) {
      if (chrome === this.#chrome) {
        const mayHelp = !chrome.isManaged && isRefusal(error, "browser-policy-address");
        if (!mayHelp || this.#hasOpened || this.#isClosed) throw error;
        this.#chrome = this.#start({ isManaged: true });
        chrome.kill();
      }
      return this.open(needs);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#chrome.kill();
    await this.#chrome.exited;
    await discard(this.folder);
  }

  #start(options: { isManaged: boolean }): Chrome {
    const chrome = startChrome(this.program, this.folder, options);
    const lost = () => void (chrome === this.#chrome && this.lost());
    chrome.exited.then(lost);
    chrome.browser.then((browser) => browser.on("disconnected", lost), lost);
    return chrome;
  }

  /** A snap reads no hidden folder at home, such as the one that holds worktrees, so it gets copies. */
  #uploads(): SessionNeeds["uploads"] {
    const root = `${this.folder}/uploads-${crypto.randomUUID()}`;
    const copy = async (path: string) => {
      const to = `${root}/${crypto.randomUUID()}/${basename(path)}`;
      await Deno.mkdir(dirname(to), { recursive: true });
      await Deno.copyFile(path, to);
      return to;
    };
    return {
      readable: (paths) => Promise.all(isSnap(this.program) ? paths.map(copy) : paths),
      clear: () => discard(root),
    };
  }
}
