/** What Pond asks of WKWebView beyond what the webview's library offers. Not yet run on macOS. */
import {
  classNamed,
  type Id,
  nsString,
  pooled,
  replaceMethod,
  send,
  sendForBoolean,
  sendForInteger,
} from "./objc.ts";

/** WebKit reads these as its first view is made, and without them follows the system's settings. */
const SUBSTITUTIONS = [
  "WebAutomaticQuoteSubstitutionEnabled",
  "WebAutomaticDashSubstitutionEnabled",
  "WebAutomaticTextReplacementEnabled",
  "WebAutomaticSpellingCorrectionEnabled",
  "WebSmartInsertDeleteEnabled",
  "NSAutomaticCapitalizationEnabled",
  "NSAutomaticPeriodSubstitutionEnabled",
];

/** Prompts, comments and commands hold code, which smart quotes and dashes would change. */
export function keepTextAsTyped(): void {
  pooled(() => {
    const defaults = send(classNamed("NSUserDefaults"), "standardUserDefaults");
    for (const key of SUBSTITUTIONS) send(defaults, "setBool:forKey:", false, nsString(key));
  });
}

export function onPageDeath(window: Id, died: () => void): void {
  const view = webViewIn(send(window, "contentView"));
  const delegate = send(view, "navigationDelegate");
  if (!delegate) return;
  replaceMethod(delegate, {
    name: "webViewWebContentProcessDidTerminate:",
    types: "v@:@",
    callback: new Deno.UnsafeCallback(
      { parameters: ["pointer", "pointer", "pointer"], result: "void" },
      () => died(),
    ),
  });
  // WebKit asks which methods a delegate has only as it is set.
  send(view, "setNavigationDelegate:", delegate);
}

function webViewIn(view: Id): Id {
  if (sendForBoolean(view, "isKindOfClass:", classNamed("WKWebView"))) return view;
  const children = send(view, "subviews");
  for (let index = 0; index < sendForInteger(children, "count"); index++) {
    const found = webViewIn(send(children, "objectAtIndex:", BigInt(index)));
    if (found) return found;
  }
  return null;
}
