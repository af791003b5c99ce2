import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { deadline } from "../../../base/async/deadline.ts";
import { Refusal } from "../../../base/refusal.ts";
import { versionIn } from "../../../base/text/version.ts";
import { Admissions } from "../../../features/browser/service/admissions.ts";
import { Gate } from "../../../features/browser/service/gate.ts";
import { Launcher } from "../../../features/browser/service/launcher.ts";
import { navigate } from "../../../features/browser/service/navigate.ts";
import { findChrome, makeChromeFolder } from "../../../os/platform/chrome.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { type Finding, ok, warn } from "../finding.ts";

const START_TIMEOUT_MS = 45_000;
const TITLE = "Pond";

/** Starts Chrome as an agent's browser is started, and loads a page of its own through the proxy. */
export async function checkBrowser(
  env: Environment,
  program = findChrome(env.HOME ?? ""),
): Promise<Finding> {
  if (!program) {
    return warn("None was found, so agents have no browser.", "Install Google Chrome or Chromium.");
  }
  const folder = makeChromeFolder(program, env.HOME ?? "");
  await using stack = new AsyncDisposableStack();
  try {
    const launcher = stack.adopt(new Launcher(program, folder, () => {}), (one) => one.close());
    await deadline(loadPage(launcher, stack), START_TIMEOUT_MS, () => new Error());
    return ok(`Chrome ${versionIn(await (await launcher.browser).version())} opens a page.`);
  } catch (error) {
    const isPolicy = error instanceof Refusal && error.failure.code.startsWith("browser-policy");
    return warn(
      "Chrome does not open a page, so agents have no browser.",
      isPolicy
        ? error.message
        : "See that it starts by itself, and that no policy forbids remote debugging.",
    );
  }
}

async function loadPage(launcher: Launcher, stack: AsyncDisposableStack): Promise<void> {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(`<title>${TITLE}</title>`)
  );
  stack.defer(() => void server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://localhost:${(server.address() as AddressInfo).port}`;
  const admissions = new Admissions((asked) =>
    asked === origin
      ? Promise.resolve({ verdict: "allow", addresses: ["127.0.0.1"], grants: [] })
      : Promise.reject(new Error())
  );
  const gate = new Gate(admissions, () => Promise.resolve([]));
  const session = await launcher.open({ gate, confirm: () => Promise.reject(), report() {} });
  stack.defer(() => session.close().catch(() => {}));
  const tab = await session.newTab();
  await navigate(session, tab, origin);
  if (await tab.page.title() !== TITLE) throw new Error();
}
