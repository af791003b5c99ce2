import { catalogue, failed, refused, timeout, usage } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "browser-missing": failed(
    "No browser was found. Ask the owner to install Google Chrome or Chromium, then try again.",
  ),
  "browser-not-started": failed(
    "The browser did not start. Ask the owner to check that Chrome or Chromium opens, then try again.",
  ),
  "browser-policy-address": failed(
    "Chrome's managed policy URLBlocklist blocks this. Ask its administrator to add the address, or localhost, to URLAllowlist.",
  ),
  "browser-policy-proxy": failed(
    "A managed policy keeps Chrome from signing in to Pond's proxy. Ask its administrator to leave BasicAuthOverHttpEnabled on, with basic among AuthSchemes, and not to force ProxySettings.",
  ),
  "browser-policy-schemes": refused(
    "Under Chrome's managed policy URLBlocklist, Pond cannot stop a page from opening other programs here, so there is no browser. Ask its administrator to lift it, or on Linux install a Chrome that is not a snap.",
  ),
  "browser-lost": failed("The browser ended, and its tabs and cookies with it. Navigate again."),
  "browser-full": refused("Too many agents have a browser open. Try again in a few minutes."),
  "browser-busy": refused("Too many browser actions are waiting. Let them finish first."),
  "browser-cancelled": failed("The action was cancelled part of the way. Take a new snapshot."),
  "browser-taken-over": refused(
    "The owner has taken over the browser. Try again once they hand it back.",
  ),
  "browser-not-taken-over": refused("The agent has the browser. Take over first."),
  "browser-bad-address": refused(
    "Only http and https addresses can be opened. Serve a file from a dev server to see it.",
  ),
  "browser-bad-origin": usage("That is not an origin. Give one such as https://example.com."),
  "browser-too-many-grants": refused("Too many origins are granted. Revoke one first."),
  "browser-blocked": refused(
    "The page is on an origin that the owner has not granted. Find it among the failed requests and navigate to it, which asks the owner.",
  ),
  "browser-unreachable": failed(
    "Nothing answered at that address. Check that the server runs, and on which port.",
  ),
  "browser-certificate": failed(
    "The site's certificate is not trusted. Use http for a dev server, or a certificate that the system trusts, or ask the owner to take over the browser and pass the warning.",
  ),
  "browser-load-failed": failed("The page did not load. Look at the failed requests."),
  "browser-own-page": refused(
    "That is Chrome's own warning or error page, which only the owner may use. Navigate elsewhere, or ask the owner to take over the browser.",
  ),
  "browser-download": refused(
    "That address is a download, and downloads are refused. Navigate to a page.",
  ),
  "browser-no-history": failed("There is no page in that direction. Navigate to an address."),
  "browser-no-page": failed("No page is open. Navigate first."),
  "browser-no-tab": failed("There is no such tab. List the tabs."),
  "browser-too-many-tabs": refused("Too many tabs are open. Close one first."),
  "browser-tab-crashed": failed("The tab crashed or was closed. Navigate again."),
  "browser-page-silent": timeout("The page does not respond. Try again, or close its tab."),
  "browser-page-changed": failed("The page changed meanwhile. Take a new snapshot."),
  "browser-stale-ref": failed("That reference is not on the page now. Take a new snapshot."),
  "browser-no-part": usage("The snapshot has no such part. Start again from part 1."),
  "browser-hidden": failed("That element is not visible. Take a new snapshot."),
  "browser-covered": failed("Something covers that element. Close it first, or take a screenshot."),
  "browser-turned": failed(
    "That element is in a frame that is rotated, skewed or mirrored, where Pond cannot aim. Use the keys, or navigate to the frame's own address.",
  ),
  "browser-disabled": failed("That element is disabled or read-only. Take a new snapshot."),
  "browser-not-field": failed("That element takes no text. Give the reference of a field."),
  "browser-bad-value": failed(
    "That field did not take the value. Use its own format, such as 2030-01-31 for a date.",
  ),
  "browser-no-option": failed(
    "That is not a list with those options. Take a snapshot, and click a list that is not a native one.",
  ),
  "browser-no-chooser": failed(
    "That element does not take those files. Give a file field, or a button that opens one, and several files only where it allows them.",
  ),
  "browser-upload-outside": refused(
    "Only files inside your worktree, and outside .git, can be uploaded. Give the path of one.",
  ),
  "browser-upload-too-large": refused("A file is too large to upload. Give a smaller one."),
  "browser-dialog-open": failed("The page shows a dialog. Answer it first."),
  "browser-no-dialog": failed("The page shows no dialog. Take a snapshot."),
  "browser-wait-over": timeout("That did not happen in time. Take a snapshot to see why."),
  "browser-image-too-large": failed(
    "The screenshot is too large. Take one of an element, or make the page smaller.",
  ),
  "browser-password": refused(
    "Away from localhost, password fields are off limits. Ask the owner to take over the browser and sign in.",
  ),
  "browser-clipboard": refused("The clipboard is off limits. Type the text instead."),
  "browser-target-changed": refused(
    "The control changed after Pond had checked it, so it was not used. Take a new snapshot.",
  ),
});

export type RefusalCode = keyof typeof REFUSALS;
