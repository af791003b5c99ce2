import type { Caller } from "./identify.ts";

/** Which agents each shell session may control. In memory only, so no file can grant it. */
export class ShellRights {
  /** For each agent, the shell session that last started or resumed it. */
  #starters = new Map<string, string>();
  #trusted = new Set<string>();
  #asking = new Map<string, Promise<void>>();

  noteStart(agent: string, caller: Caller): void {
    if (caller.kind === "shell") this.#starters.set(agent, caller.session);
  }

  controls(session: string, agent: string): boolean {
    return this.#trusted.has(session) || this.#starters.get(agent) === session;
  }

  /** Trusts the session if `ask` resolves. Requests that arrive meanwhile share the one sheet. */
  async trustAfter(session: string, ask: () => Promise<unknown>): Promise<void> {
    if (!this.#asking.has(session)) {
      const asked = ask().then(() => void this.#trusted.add(session));
      this.#asking.set(session, asked.finally(() => this.#asking.delete(session)));
    }
    await this.#asking.get(session);
  }
}
