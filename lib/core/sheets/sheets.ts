import type { Changes } from "../../base/async/changes.ts";
import type { Clock } from "../../base/async/clock.ts";
import { MAX_SHEETS, MAX_SHEETS_EACH, SHEET_SECONDS } from "../../base/limits.ts";
import { refusal } from "../refusals.ts";
import type { FeedEntry } from "../store/feed.ts";

export interface Sheet {
  id: string;
  /** The agent that it is about or that caused it. */
  agent: string | null;
  /** Whether it follows from the owner's own action. Only then may it take the keyboard. */
  openedByOwner: boolean;
  /** `title`, `body` and all labels are Pond's own words, but for the checked name of a friend. */
  title: string;
  body: string;
  /** Each `text` comes from outside. That of an "image" is a PNG in base64. */
  facts: { label: string; text: string; form: "line" | "block" | "diff" | "image" }[];
  /** Each of these grants something, so each takes a guarded click. */
  grants: { id: string; label: string }[];
  denyLabel: string;
  /** What the owner fills in. The feature that asks draws it, and may change it while it is open. */
  form?: { kind: string };
  /** It also shows as a card in the Inbox. */
  inInbox?: boolean;
  deadline: string;
}

/** The agent that a question is about. */
export type Named = { id: string; title: string };

export type Question = Omit<Sheet, "id" | "deadline" | "openedByOwner"> & {
  seconds?: number;
  /** Takes what was filled in, with a grant. If it throws, the sheet stays open. */
  read?(filled: unknown): void;
};

/** Who wants the answer. */
export interface Asker {
  /** "owner", or what tells one agent or shell session from another. */
  key: string;
  /** Aborts when nobody is waiting any more, which withdraws the sheet. */
  signal: AbortSignal;
  /** Called once the sheet is in the queue. */
  onAsking?(): void;
}

interface SheetNeeds {
  clock: Clock;
  changes: Changes;
  /** Resolves once the window is open, without raising one that is. Rejects if it cannot open. */
  ensureWindow(): Promise<void>;
  note(agent: string | null, kind: FeedEntry["kind"], text: string): void;
}

interface Open {
  sheet: Sheet;
  asker: string;
  read?: Question["read"];
  settle(answer: { grant: string } | { refusal: keyof typeof ENDINGS }): void;
}

const ENDINGS = {
  "denied": "You said no.",
  "no-answer": "There was no answer.",
  "withdrawn": "It was withdrawn.",
};

/** The one way to ask the owner. Anything but a grant in time is a no. */
export class Sheets {
  #open = new Map<string, Open>();

  constructor(private host: SheetNeeds) {}

  get queue(): Sheet[] {
    return [...this.#open.values()].map(({ sheet }) => sheet);
  }

  /** Resolves with the id of the grant that the owner clicked, or rejects with a `Refusal`. */
  async ask(
    { seconds = SHEET_SECONDS, read, ...question }: Question,
    asker: Asker,
  ): Promise<string> {
    const { clock, changes, note } = this.host;
    await this.host.ensureWindow().catch(() => {
      throw refusal("cannot-ask");
    });
    if (asker.signal.aborted) throw refusal("withdrawn");
    const openedByOwner = asker.key === "owner";
    const own = [...this.#open.values()].filter((open) => open.asker === asker.key);
    if (!openedByOwner && (own.length >= MAX_SHEETS_EACH || this.#open.size >= MAX_SHEETS)) {
      throw refusal("too-many-sheets");
    }

    const ms = seconds * 1000;
    const deadline = new Date(clock.now() + ms).toISOString();
    const sheet = { ...question, id: crypto.randomUUID(), openedByOwner, deadline };
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const withdraw = () => settle({ refusal: "withdrawn" });
    const cancelTimer = clock.after(ms, () => settle({ refusal: "no-answer" }));
    const settle: Open["settle"] = (answer) => {
      cancelTimer();
      asker.signal.removeEventListener("abort", withdraw);
      this.#open.delete(sheet.id);
      if ("grant" in answer) {
        const { label } = sheet.grants.find(({ id }) => id === answer.grant)!;
        note(sheet.agent, "grant", `${sheet.title} You chose “${label}”.`);
        resolve(answer.grant);
      } else {
        note(sheet.agent, "refusal", `${sheet.title} ${ENDINGS[answer.refusal]}`);
        reject(refusal(answer.refusal));
      }
      changes.notify();
    };
    asker.signal.addEventListener("abort", withdraw);
    this.#open.set(sheet.id, { sheet, asker: asker.key, read, settle });
    note(sheet.agent, "request", `Asked you: ${sheet.title}`);
    changes.notify();
    asker.onAsking?.();
    return promise;
  }

  /** For when what some sheets ask about has been taken back. Their askers are refused. */
  withdraw(isMoot: (sheet: Sheet) => boolean): void {
    for (const { sheet, settle } of this.#open.values()) {
      if (isMoot(sheet)) settle({ refusal: "withdrawn" });
    }
  }

  answer(id: string, grant: string | null, filled?: unknown): void {
    const open = this.#open.get(id);
    if (!open) throw refusal("no-such-sheet");
    // A timer does not run while the computer sleeps.
    if (this.host.clock.now() >= Date.parse(open.sheet.deadline)) {
      open.settle({ refusal: "no-answer" });
      throw refusal("no-such-sheet");
    }
    const offered = open.sheet.grants.find(({ id }) => id === grant);
    if (offered) open.read?.(filled);
    open.settle(offered ? { grant: offered.id } : { refusal: "denied" });
  }
}
