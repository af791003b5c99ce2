/** Runs the conformance suite on the front window of the app that is named, and prints what fails. */
import { brokenRules } from "../../../helper/desktop/conformance.ts";
import { openDesktop } from "../../../helper/desktop/open_desktop.ts";

const desktop = await openDesktop();
const window = desktop.windows().find(({ app }) => app.name === Deno.args[0]);
const failed = await brokenRules(desktop, window);
console.log(JSON.stringify({ failed }));
desktop.close();
Deno.exit(failed.length > 0 ? 1 : 0);
