import { delay } from "../../base/async/deadline.ts";
import { type Environment, NO_SCREEN, system } from "./system.ts";

interface Detached {
  program: string;
  args: string[];
  /** Reaches the program on every system. On macOS it passes through a file, so no secrets. */
  env: Environment;
  /** Reaches the program only where it need not pass through a file. */
  privateEnv: Environment;
  /** A private folder for the files that launchd needs. */
  folder: string;
}

/** Its first line of output. If it gave none, what it or launchd said of the cause. */
type Started = { line: string } | { errors: string };

const LAUNCHD_POLL_MS = 20;
const LAUNCHD_WAIT_MS = 20_000;
const SH_HEADER = "#!/bin/sh\n";

/** Starts a program that outlives this one. */
export function startDetached(job: Detached): Promise<Started> {
  return system.name === "darwin" ? throughLaunchd(job) : inNewSession(job);
}

async function inNewSession({ program, args, env, privateEnv }: Detached): Promise<Started> {
  const child = new Deno.Command(program, {
    args,
    cwd: "/",
    clearEnv: true,
    env: { ...privateEnv, ...env },
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
    detached: true,
  }).spawn();
  let text = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("\n")) break;
  }
  child.unref();
  if (!text) return { errors: await new Response(child.stderr).text() };
  await child.stderr.cancel();
  return { line: text.split("\n")[0] };
}

/**
 * Not yet run on macOS. A launchd job is responsible for itself, so the daemon and its agents do
 * not inherit the privacy grants of the terminal that ran `pond`.
 */
async function throughLaunchd(job: Detached): Promise<Started> {
  const launchctl = (...args: string[]) => new Deno.Command("/bin/launchctl", { args }).output();
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

  // A label cannot be used twice, and a finished job stays listed until it is removed.
  for (
    const [, label] of text((await launchctl("list")).stdout).matchAll(
      /^-\t\S+\t(app\.pond\.job\.\S+)/gm,
    )
  ) {
    if (Date.now() - Number(label.split(".")[3]) > LAUNCHD_WAIT_MS) {
      await launchctl("remove", label);
    }
  }
  const label = `app.pond.job.${Date.now()}.${Deno.pid}`;
  const plist = `${job.folder}/${label}.plist`;
  const [output, errors] = ["out", "err"].map((kind) => `${job.folder}/${label}.${kind}`);
  const write = (path: string, text = "") => Deno.writeTextFile(path, text, { mode: 0o600 });
  const bootstrap = async (domain: string, session: Environment) => {
    const { XDG_SESSION_TYPE: _, ...env } = job.env;
    const whole = withScriptInline({ ...job, env: { ...env, ...session } });
    await write(plist, launchdJob(label, whole, { output, errors }));
    return launchctl("bootstrap", `${domain}/${Deno.uid()}`, plist);
  };
  await Promise.all([plist, output, errors].map((path) => write(path)));
  try {
    const onScreen = await bootstrap("gui", {});
    // Over SSH with nobody at the screen there is only the user domain, which shows no window.
    const last = onScreen.success ? onScreen : await bootstrap("user", NO_SCREEN);
    if (!last.success) return { errors: text(onScreen.stderr) + text(last.stderr) };
    for (let waited = 0; waited < LAUNCHD_WAIT_MS; waited += LAUNCHD_POLL_MS) {
      const lines = (await Deno.readTextFile(output)).split("\n");
      if (lines.length > 1) return { line: lines[0] };
      await delay(LAUNCHD_POLL_MS);
    }
    const status = text((await launchctl("list", label)).stdout).match(/"LastExitStatus" = \d+/);
    return { errors: await Deno.readTextFile(errors) || `launchd: ${status ?? "no answer"}` };
  } finally {
    await Promise.all([plist, output, errors].map((path) => Deno.remove(path)));
  }
}

/**
 * Hands sh the text of a program that is a script. As a launchd job, sh may not read a file in
 * Documents, Desktop or Downloads, and macOS never asks the user on its behalf.
 */
export function withScriptInline(job: Detached): Detached {
  using file = Deno.openSync(job.program);
  const start = new Uint8Array(SH_HEADER.length);
  file.readSync(start);
  if (new TextDecoder().decode(start) !== SH_HEADER) return job;
  const args = ["-c", Deno.readTextFileSync(job.program), job.program, ...job.args];
  return { ...job, program: "/bin/sh", args };
}

/** The job's property list, as launchd.plist(5) describes it. */
export function launchdJob(
  label: string,
  job: Detached,
  { output, errors }: { output: string; errors: string },
): string {
  const escape = (text: string) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const string = (text: string) => `<string>${escape(text)}</string>`;
  const dict = (entries: [string, string][]) =>
    `<dict>${entries.map(([key, value]) => `<key>${escape(key)}</key>${value}`).join("\n")}</dict>`;
  const array = (items: string[]) => `<array>${items.map(string).join("")}</array>`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0">${
    dict([
      ["Label", string(label)],
      ["ProgramArguments", array([job.program, ...job.args])],
      ["EnvironmentVariables", dict(Object.entries(job.env).map(([k, v]) => [k, string(v)]))],
      ["StandardOutPath", string(output)],
      ["StandardErrorPath", string(errors)],
      // So that a question about the local network names Pond.
      ["AssociatedBundleIdentifiers", array(["app.pond.Pond"])],
      ["LimitLoadToSessionType", array(["Aqua", "Background"])],
      ["ProcessType", string("Interactive")],
      ["RunAtLoad", "<true/>"],
      ["AbandonProcessGroup", "<true/>"],
    ])
  }</plist>\n`;
}
