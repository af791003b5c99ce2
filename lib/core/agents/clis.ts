import { refusal } from "../refusals.ts";
import type { AgentCli } from "./agent_cli.ts";

/** The agent CLIs that this Pond can run, the default first. */
export class Clis {
  constructor(readonly all: readonly AgentCli[]) {}

  get default(): AgentCli {
    return this.all[0];
  }

  /** Every CLI's count for every agent, since any of them may have started the daemon. */
  get marks(): RegExp[] {
    return this.all.map(({ marks }) => marks);
  }

  /** The one that a request names. */
  named(id: string): AgentCli {
    const cli = this.all.find((cli) => cli.id === id);
    if (!cli) throw refusal("no-such-cli");
    return cli;
  }

  /** The one that a record names. The record could have been edited, and its agent must still show. */
  stored(id: string | null): AgentCli {
    return this.all.find((cli) => cli.id === id) ?? this.default;
  }
}
