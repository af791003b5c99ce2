import { systemClock } from "../../base/async/clock.ts";
import { troubleOf } from "../../base/trouble.ts";
import type { Invocation, Output } from "../../core/callers/subcommand.ts";
import { starterEnvironment } from "../../os/process/environment.ts";
import { LoginShell } from "../../os/process/login_shell.ts";
import { CLIS } from "../clis.ts";
import { bugReport } from "./bug_report.ts";
import { checkBrowser } from "./checks/browser.ts";
import { checkClis } from "./checks/clis.ts";
import { checkDaemon, checkFolder, checkSettings, visitDaemon } from "./checks/daemon.ts";
import { checkDesktop } from "./checks/desktop.ts";
import { checkGh, checkGit, checkShell } from "./checks/programs.ts";
import { checkSandbox } from "./checks/sandbox.ts";
import { checkContained, checkKernel, checkKeyring, checkTerminal } from "./checks/trials.ts";
import { checkWebview } from "./checks/webview.ts";
import { fail, type Finding, REPORT_IT } from "./finding.ts";
import { report } from "./report.ts";

export async function runDoctor({ home, root, env, has }: Invocation): Promise<Output> {
  const shell = new LoginShell(starterEnvironment(env, CLIS.marks), systemClock);
  const login = async () => (await shell.get()).env;
  const folder = checkFolder(home);
  const visit = folder.status === "ok" ? visitDaemon({ home: home(), root, env }) : null;
  const facts = async () => (await visit)?.facts;
  const clis = facts().then((known) => checkClis(known, shell));

  const checks: Record<string, () => Finding | Promise<Finding>> = {
    folder: () => folder,
    daemon: async () => checkDaemon(await visit),
    shell: async () => checkShell((await facts())?.shell ?? await shell.get()),
    git: async () => checkGit(await login()),
    ...Object.fromEntries(CLIS.all.map(({ id }) => [id, async () => (await clis)[id]])),
    kernel: () => checkKernel({ root, env }),
    terminal: () => checkTerminal({ root, env }),
    webview: async () => checkWebview({ root, env }, (await visit)?.status),
    keyring: async () => checkKeyring({ root, env }, await facts()),
    settings: async () => checkSettings(await facts()),
    gh: async () => checkGh(await login()),
    browser: () => checkBrowser(env),
    sandbox: async () => checkSandbox(await login()),
    contained: async () => checkContained({ root, env }, await login()),
  };
  const results = await Promise.all(Object.entries(checks).map(runCheck));
  // Last, so that the doctor's own window has come and gone.
  const desktop = async () => checkDesktop(await visit, { isAsked: has("--desktop") });
  const checked = report([...results, await runCheck(["desktop", desktop])]);
  if (!has("--report")) return checked;
  const { status } = await visit ?? {};
  const { json, text } = bugReport({ home: visit && home(), root, env, status });
  const both = { ...checked.json as object, report: json };
  return { ...checked, json: both, text: `${checked.text}\n\n${text}` };
}

/** A check that throws must neither stop the others nor print what it threw. */
async function runCheck(
  [name, check]: [string, () => Finding | Promise<Finding>],
): Promise<Finding & { name: string }> {
  const broke = (error: unknown) =>
    fail(
      "The check could not run.",
      troubleOf(error)?.failure.message ??
        `See that /tmp is writable and has room. If so: ${REPORT_IT}`,
    );
  return { name, ...await Promise.try(check).catch(broke) };
}
