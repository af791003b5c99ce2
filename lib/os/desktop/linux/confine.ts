import { readCString } from "../../platform/c_string.ts";
import { PAGE_ADDRESS } from "../desktop.ts";
import { connect, type Native } from "./native.ts";

/** WebKitPolicyDecisionType */
const NAVIGATION = 0;
const RESPONSE = 2;

/** Stops a WebKitWebView from navigating, opening windows, taking drops and showing its menu. */
export function confine(native: Native, view: Deno.PointerValue): void {
  const address = (decision: Deno.PointerValue) => {
    const action = native.webkit_navigation_policy_decision_get_navigation_action(decision);
    const request = native.webkit_navigation_action_get_request(action);
    return readCString(native.webkit_uri_request_get_uri(request));
  };
  const decide = new Deno.UnsafeCallback(
    { parameters: ["pointer", "pointer", "i32"], result: "i32" },
    (_view, decision, type) => {
      if (type === RESPONSE) return 0;
      if (type === NAVIGATION && address(decision) === PAGE_ADDRESS) return 0;
      native.webkit_policy_decision_ignore(decision);
      return 1;
    },
  );
  connect(native, view, "decide-policy", decide);
  const handled = new Deno.UnsafeCallback({ parameters: [], result: "i32" }, () => 1);
  connect(native, view, "context-menu", handled);
  native.gtk_drag_dest_unset(view);
}
