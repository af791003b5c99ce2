import { deadline } from "../../../base/async/deadline.ts";
import { type Chrome, startChrome } from "../../../features/browser/service/chrome.ts";
import { findChrome } from "../../../os/platform/chrome.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { versionIn } from "../../../base/text/version.ts";
import { type Finding, ok, warn } from "../finding.ts";
import { inScratchFolder } from "../scratch.ts";

const START_TIMEOUT_MS = 45_000;

/** Starts Chrome as an agent's browser is started: hidden, with a scratch profile and no way out. */
export function checkBrowser(env: Environment): Finding | Promise<Finding> {
  const program = findChrome(env.HOME ?? "");
  if (!program) {
    return warn("None was found, so agents have no browser.", "Install Google Chrome or Chromium.");
  }
  return inScratchFolder(async (folder) => {
    let chrome: Chrome | undefined;
    try {
      chrome = startChrome(program, folder);
      const version = await deadline(openPage(chrome), START_TIMEOUT_MS, () => new Error());
      return ok(`Chrome ${version} opens a page.`);
    } catch {
      return warn(
        "Chrome does not open a page, so agents have no browser.",
        "See that it starts by itself, and that no policy forbids remote debugging.",
      );
    } finally {
      chrome?.kill();
      await chrome?.exited;
    }
  });
}

async function openPage(chrome: Chrome): Promise<string | null> {
  const browser = await chrome.browser;
  const page = await (await browser.createBrowserContext()).newPage();
  await page.evaluate("document.title");
  return versionIn(await browser.version());
}
