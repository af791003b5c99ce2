import { webAddress } from "../origin.ts";
import { refusal, type RefusalCode } from "../refusals.ts";
import { BLOCKED_BY_POLICY } from "./policies.ts";
import type { Session } from "./session.ts";
import type { Tab } from "./tab.ts";

/** Leaves a page whose dialog is open, too. */
export async function navigate(session: Session, tab: Tab, url: string): Promise<void> {
  await tab.dialog?.dismiss().catch(() => {});
  tab.journal.clear();
  tab.triedProgram = false;
  session.host.gate.admissions.forget();
  const { errorText, isDownload, loaderId } = await tab.devtools.send("Page.navigate", { url })
    .catch(
      (error) => {
        tab.devtools.send("Page.stopLoading").catch(() => {});
        throw error;
      },
    );
  if (isDownload) throw refusal("browser-download");
  if (loaderId && (!errorText || errorText === BLOCKED_BY_POLICY)) await tab.arrived(loaderId);
  await tab.loaded();
  checkArrival(session, tab, errorText);
}

export async function travel(
  session: Session,
  tab: Tab,
  go: "back" | "forward" | "reload",
): Promise<void> {
  const { currentIndex, entries } = await tab.devtools.send("Page.getNavigationHistory");
  const entry = entries[currentIndex + { back: -1, forward: 1, reload: 0 }[go]];
  if (!entry || !webAddress(entry.url)) throw refusal("browser-no-history");
  tab.journal.clear();
  session.host.gate.admissions.forget();
  await tab.settling(() =>
    go === "reload"
      ? tab.devtools.send("Page.reload")
      : tab.devtools.send("Page.navigateToHistoryEntry", { entryId: entry.id })
  );
  checkArrival(session, tab);
}

/** An error status with a page is an arrival, unless the page is the proxy's own. */
function checkArrival({ host }: Session, tab: Tab, errorText = ""): void {
  const { status, requested, triedProgram } = tab;
  const hasFailed = errorText !== "" && errorText !== "net::ERR_HTTP_RESPONSE_CODE_FAILURE";
  const failure = host.gate.failureOf(webAddress(requested)?.origin ?? "");
  let code: RefusalCode | null = null;
  if (hasFailed && triedProgram) [code, tab.triedProgram] = ["browser-bad-address", false];
  else if (failure && (hasFailed || status === 502)) code = `browser-${failure}`;
  else if (errorText === BLOCKED_BY_POLICY) code = "browser-policy-address";
  else if (hasFailed) {
    code = /_CERT_/.test(errorText) ? "browser-certificate" : "browser-load-failed";
  }
  if (code) throw refusal(code);
}
