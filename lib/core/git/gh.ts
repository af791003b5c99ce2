/** The one way to reach GitHub: the user's own `gh`, with its sign-in. */
import type * as z from "zod";
import type { Environment } from "../../os/platform/system.ts";
import { ghEnvironment } from "../../os/process/environment.ts";
import { findProgram } from "../../os/process/find_program.ts";
import { type Ran, run } from "../../os/process/run.ts";
import { refusal, type RefusalCode } from "../refusals.ts";

/** It runs outside the repository, so that nothing configured there reaches it. */
const LIMITS = { cwd: "/", timeoutMs: 60_000, maxBytes: 64 * 1024 * 1024 };

/** As with git, the error text is only matched. */
const CAUSES: [RegExp, RefusalCode][] = [
  [/Could not resolve to a PullRequest/, "no-such-pull-request"],
  [/Could not resolve to an Issue/i, "no-such-issue"],
  [/gh auth login|HTTP 401|GH_TOKEN/, "gh-sign-in"],
  [/Draft pull requests are not supported/i, "gh-no-drafts"],
  [/(Head|Base) branch was modified/i, "gh-moved"],
  [/rate limit/i, "gh-rate-limit"],
  [
    /Could not resolve to a Repository|not accessible by|correct permissions|must be a collaborator|SAML/i,
    "gh-access",
  ],
  [
    /not mergeable|approving review|status check|rule violations|merge queue|are not allowed on this|protected branch|conversation/i,
    "gh-not-mergeable",
  ],
  [/error connecting to|dial (tcp|unix)|i\/o timeout|HTTP 5\d\d/, "gh-unreachable"],
];

export class Gh {
  constructor(private login: Environment, private host: string) {}

  /** The `data` of the answer to a GraphQL query or mutation. */
  async ask<Data>(query: string, variables: object, schema: z.ZodType<Data>): Promise<Data> {
    const input = JSON.stringify({ query, variables });
    const output = outputOf(await this.#api(["--input=-", "graphql"], input));
    try {
      return schema.parse(JSON.parse(output).data);
    } catch {
      throw refusal("gh-failed");
    }
  }

  /** Text from the REST API. */
  async read(path: string): Promise<string> {
    const ran = await this.#api([path]);
    // A newer gh withholds text with colours in it, and an older one lacks the flag.
    const flag = "--allow-escape-sequences";
    return outputOf(ran.stderr.includes(flag) ? await this.#api([flag, path]) : ran);
  }

  #api(args: string[], input?: string): Promise<Ran> {
    const program = findProgram("gh", this.login);
    if (!program) throw refusal("gh-missing");
    return run(program, {
      ...LIMITS,
      args: ["api", `--hostname=${this.host}`, ...args],
      env: ghEnvironment(this.login, this.host),
      input,
    });
  }
}

function outputOf({ end, stdout, stderr, trouble }: Ran): string {
  if (trouble) throw trouble;
  if (end === 0) return stdout.toString();
  if (end === "timeout") throw refusal("gh-unreachable");
  throw refusal(CAUSES.find(([pattern]) => pattern.test(stderr))?.[1] ?? "gh-failed");
}
