/** Runs lib/os/desktop/darwin. */
import assert from "node:assert/strict";
import { passOnLinks, serveAsAppEntry } from "../../../lib/os/desktop/app_events.ts";
import { openNotifier, openToolkit } from "../../../lib/os/desktop/open_toolkit.ts";
import { answers, cString, methods, object, pointingTo, pretend } from "./stand_in.ts";
import { boxed } from "./values.ts";

const heard = [];
const hear = (what) => void heard.push(what);
const block = pointingTo(object({ run: (_, value) => hear(value) }), 16);
const CENTRE = "userNotificationCenter";
const click = () =>
  methods[`${CENTRE}:didReceiveNotificationResponse:withCompletionHandler:`](null, object(), block);

Object.assign(answers, {
  "identifier": () => boxed("key"),
  "isKindOfClass:": (view) => Number(view.origin.at(-1) === "objectAtIndex:"),
  "path": () => boxed("/a file"),
});
const toolkit = await openToolkit();
assert.deepEqual(toolkit.workArea(), { width: 1440, height: 900 });
const window = { smallest: { width: 1, height: 1 }, crashed: () => hear("crashed") };
const desktop = toolkit.adopt(window);
desktop.listen({ menu: hear, notificationClicked: hear });
toolkit.raise();
await passOnLinks();
methods["application:openURLs:"](null, object());
methods["choose:"](object());
methods["webViewWebContentProcessDidTerminate:"](null);
methods[`${CENTRE}:willPresentNotification:withCompletionHandler:`](null, null, block);
click();
assert.deepEqual(heard.splice(0), ["settings", "crashed", 26n, "key", 0n]);

desktop.copy("clipboard", "text");
assert.equal(await desktop.paste("clipboard"), "text");
assert.deepEqual(await desktop.pasteFiles({ withPicture: true }), [{ path: "/a file" }]);
Object.assign(answers, {
  "stringForType:": () => null,
  "dataForType:": (_, type) => type.value === "public.tiff" ? object() : null,
  "length": () => 1,
  "bytes": () => cString("P"),
});
assert.deepEqual(await desktop.pasteFiles({ withPicture: true }), [{ png: Uint8Array.of(80) }]);
for (const theme of ["dark", "system"]) desktop.setTheme(theme);
answers.bundleIdentifier = () => null;
toolkit.adopt(window).setBadge(1);
delete answers.bundleIdentifier;

const turned = new Promise((resolve) => answers.CFRunLoopRunInMode = () => resolve());
const notifier = await openNotifier({ clicked: hear, idle() {} });
notifier.show({ key: "key", title: "Title", body: "Body" });
notifier.withdraw("key");
await turned;

const { exit } = Deno;
pretend({ ppid: 1, exit: () => hear("exit") });
Object.assign(answers, {
  "addObject:": (_, word) => hear(word.value),
  "integerValue": () => 1,
  "initWithData:encoding:": () => boxed('{"error":{"code":"any","message":"The cause."}}'),
  "setInformativeText:": (_, text) => hear(text.value),
});
await serveAsAppEntry("/pond");
methods["application:openURLs:"](null, object());
methods["applicationDidFinishLaunching:"](null);
methods["taskEnded:"](object());
assert.deepEqual(heard, ["open", "-", "--json", "The cause.", "exit"]);
pretend({ exit });
