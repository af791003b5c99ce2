import { isOlder, versionIn } from "../../../base/text/version.ts";
import type { AgentCli, Restriction } from "../../../core/agents/agent_cli.ts";
import type { LoginShell } from "../../../os/process/login_shell.ts";
import { CLIS } from "../../clis.ts";
import type { CliFound, DaemonFacts } from "../api.ts";
import { fail, type Finding, ok, skip, warn } from "../finding.ts";
import { lookForCli } from "../look_for_cli.ts";

const LOST: Partial<Record<Restriction, string>> = {
  hooks: "Pond's hooks",
  tools: "Pond's tools",
  confinement: "Pond's skills",
};

/** The daemon's facts are what agents will get. Without them, a path in Settings is unknown. */
export async function checkClis(
  facts: DaemonFacts | undefined,
  shell: LoginShell,
): Promise<Record<string, Finding>> {
  const known: DaemonFacts["clis"] = facts && { claude: facts.claude, ...facts.clis };
  const found = await Promise.all(
    CLIS.all.map((cli) => known?.[cli.id] ?? lookForCli(cli, shell, null)),
  );
  const hasAny = found.some((one) => "version" in one);
  return Object.fromEntries(
    CLIS.all.map((cli, index) => [cli.id, findingOf(cli, found[index], hasAny)]),
  );
}

function findingOf(cli: AgentCli, found: CliFound, hasAny: boolean): Finding {
  const { id, name, oldestVersion } = cli;
  if ("problem" in found) return problemOf(cli, found.problem, hasAny);
  const where = found.isSet ? "at the path in Settings" : "from your login shell";
  const version = versionIn(found.version ?? "");
  if (!version) {
    return fail(
      `The \`${id}\` ${where} does not print its version.`,
      `Run \`${id} --version\` to see why, or install ${name} again.`,
    );
  }
  const lost = (found.restrictions ?? []).flatMap((name) => LOST[name] ?? []);
  if (lost.length > 0) {
    return warn(
      `${name} ${version}, ${where}, has managed settings or variables that turn off ${
        new Intl.ListFormat("en").format(lost)
      }.`,
      cli.restrictionsAdvice,
    );
  }
  return isOlder(version, oldestVersion)
    ? warn(
      `${name} ${version}, ${where}, is older than the ${oldestVersion} that Pond needs.`,
      `Run \`${cli.updateCommand}\`.`,
    )
    : ok(`${name} ${version}, ${where}.`);
}

/** One CLI is enough, but the default is what `pond new` starts unless it is told otherwise. */
function problemOf(cli: AgentCli, problem: string, hasAny: boolean): Finding {
  const { id, name } = cli;
  if (problem === `${id}-path`) {
    return fail(
      `The path of ${name} in Settings is not a program that can run.`,
      "Correct it there, or empty it.",
    );
  }
  const [found, fix] = problem === "shell-hangs"
    ? [
      `${name} was not found, because your shell's start-up files did not finish.`,
      `Fix them, or set the path of \`${id}\` in Settings.`,
    ]
    : [
      `${name} was not found.`,
      `Install it so that \`${id}\` runs in a new terminal, or set its path in Settings.`,
    ];
  if (cli !== CLIS.default) return skip(found);
  return hasAny ? warn(found, `${fix} Or choose another CLI for your projects.`) : fail(found, fix);
}
