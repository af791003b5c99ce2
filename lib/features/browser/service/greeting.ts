/** A browser context's first load, which teaches it the proxy's password and shows what policies allow. */
import type { BrowserContext, Page } from "puppeteer-core";
import { refusal } from "../refusals.ts";
import type { Chrome } from "./chrome.ts";
import { BLOCKED_BY_POLICY, CANARY_HOST } from "./policies.ts";
import type { Proxy } from "./proxy.ts";

/** Returns a blank page. Chrome remembers the password for the whole context, workers included. */
export async function greet(
  context: BrowserContext,
  { proxy, chrome }: { proxy: Proxy; chrome: Chrome },
): Promise<Page> {
  // A policy that blocks every address but a few may still allow localhost.
  for (const address of proxy.ownAddresses.slice(0, chrome.isManaged ? undefined : 1)) {
    const page = await context.newPage();
    if (await load(page, address, proxy) === BLOCKED_BY_POLICY) {
      await page.close();
      continue;
    }
    if (!proxy.wasGreeted) throw refusal("browser-policy-proxy");
    if (chrome.restsOnPreferences) await requirePreferences(context, proxy);
    return page;
  }
  throw refusal("browser-policy-address");
}

async function requirePreferences(context: BrowserContext, proxy: Proxy): Promise<void> {
  const page = await context.newPage();
  const error = await load(page, `http://${CANARY_HOST}/`, proxy);
  await page.close();
  if (error !== BLOCKED_BY_POLICY) throw refusal("browser-policy-schemes");
}

/** Returns Chrome's error, if any. */
async function load(page: Page, url: string, { credentials }: Proxy): Promise<string | undefined> {
  const devtools = await page.createCDPSession();
  devtools.on("Fetch.requestPaused", ({ requestId }) => {
    devtools.send("Fetch.continueRequest", { requestId }).catch(() => {});
  });
  devtools.on("Fetch.authRequired", ({ requestId, authChallenge }) => {
    const response = authChallenge.source === "Proxy" ? "ProvideCredentials" : "CancelAuth";
    devtools.send("Fetch.continueWithAuth", {
      requestId,
      authChallengeResponse: { response, ...credentials },
    }).catch(() => {});
  });
  await devtools.send("Fetch.enable", { handleAuthRequests: true });
  // The answer has no content, so the page stays blank.
  const { errorText } = await devtools.send("Page.navigate", { url });
  await devtools.detach();
  return errorText;
}
