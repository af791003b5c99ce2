/** Runs the conformance suite on the front window of the app that is named, and prints what fails. */
import { CONFORMANCE } from "../../../helper/desktop/conformance.ts";
import { openDesktop } from "../../../helper/desktop/open_desktop.ts";

const desktop = await openDesktop();
const window = desktop.windows().find(({ app }) => app.name === Deno.args[0]);
const failed = [];
for (const [name, holds] of Object.entries(CONFORMANCE)) {
  if (!window || !await holds(desktop, window)) failed.push(name);
}
console.log(JSON.stringify({ failed }));
desktop.close();
Deno.exit(failed.length > 0 ? 1 : 0);
