import type { Duplex } from "node:stream";
import type { Clock } from "../../base/async/clock.ts";
import type { Asker, Question } from "../../core/sheets/sheets.ts";
import type { FeedEntry } from "../../core/store/feed.ts";

export interface BrowserAgent {
  id: string;
  title: string;
  repo: string;
  worktree: string;
  ports: { first: number; count: number };
}

/** What `Browsers` needs of the daemon. */
export interface BrowserHost {
  clock: Clock;
  /** Starts the service. Its process must end when the socket closes, and the other way round. */
  launch(): Duplex;
  /** The program to drive, or null when none is installed. */
  chrome(): string | null;
  /** The user's home folder. */
  home: string;
  /** Throws a `Refusal` unless the agent is running. */
  agent(id: string): BrowserAgent;
  /** The agent whose process this is, if any. */
  agentOf(pid: number): string | null;
  sealedOrigins(repo: string): string[];
  setSealedOrigins(repo: string, origins: string[]): Promise<void>;
  /** Resolves with the id of the grant that the owner clicked, or rejects with a `Refusal`. */
  ask(question: Question, asker: Asker): Promise<string>;
  note(agent: string, kind: FeedEntry["kind"], text: string): void;
  /** What `Browsers.state` returns for some agent has changed. */
  changed(): void;
}
