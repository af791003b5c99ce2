/** Runs helper/desktop/darwin, on a screen with one window that has one field. */
import assert from "node:assert/strict";
import { openDesktop } from "../../../helper/desktop/open_desktop.ts";
import { answers, object } from "./stand_in.ts";
import { boxed, complete, handBack } from "./values.ts";

const [ID, PID] = [41, 7];
const bounds = { x: 10, y: 20, width: 30, height: 40 };
const point = { x: 15, y: 25 };
const pair = (kind, ...value) => object({ type: "AXValue", kind, value });
const element = (attributes) => object({ type: "AXUIElement", attributes });
const place = { AXPosition: pair(1, 10, 20), AXSize: pair(2, 30, 40) };
const field = element({
  ...{ AXRole: "AXTextField", AXTitle: "Name", AXValue: "abc", AXEnabled: true, ...place },
  ...{ AXSelectedTextRange: pair(4, 3n, 0n), AXNumberOfCharacters: 3 },
});
const top = element({ AXRole: "AXWindow", AXChildren: [field], ...place });
field.attributes.AXParent = top;
const app = element({ AXWindows: [top], AXFocusedWindow: top, AXFocusedUIElement: field });
app.attributes.AXFrontmost = true;
const entries = {
  ...{ kCGWindowNumber: ID, kCGWindowOwnerPID: PID, kCGWindowName: "Title" },
  ...{ kCGWindowLayer: 0, kCGWindowAlpha: 1, kCGWindowBounds: object() },
};
const taps = [];
const unread = [object()];
const posted = [];

Object.assign(answers, {
  AXUIElementCreateSystemWide: () => element({}),
  AXUIElementCreateApplication: () => app,
  AXUIElementGetPid: (_, out) => void (out[0] = PID),
  AXUIElementCopyAttributeValue: (one, name, out) => handBack(out, one.attributes[name.value]),
  AXUIElementCopyParameterizedAttributeValue: (_one, _name, _range, out) => handBack(out, "bc"),
  AXUIElementCopyElementAtPosition: (_app, _x, _y, out) => handBack(out, field),
  AXValueGetType: ({ kind }) => kind,
  AXValueGetValue: ({ value }, _, out) => out.set(value),
  CGWindowListCopyWindowInfo: () => boxed([object({ entries })]),
  CGRectMakeWithDictionaryRepresentation: (_, out) => out.set(Object.values(bounds)),
  CGDisplayModeGetPixelWidth: () => 2880,
  CGPreflightScreenCaptureAccess: () => false,
  CGEventTapCreate: (_tap, _place, _options, _mask, callback) => void taps.push(callback),
  CGEventGetIntegerValueField: (event, field) => event.fields[field],
  CGEventCreateKeyboardEvent: (_, code) => void posted.push(code),
  UCKeyTranslate(_layout, code, ...rest) {
    const [length, units] = rest.slice(-2);
    [length[0], units[0]] = [1n, "asd".charCodeAt(code)];
  },
  "nextEventMatchingMask:untilDate:inMode:dequeue:": () => unread.pop() ?? null,
  "getShareableContentExcludingDesktopWindows:onScreenWindowsOnly:completionHandler:": (...args) =>
    complete(args.at(-1), object({ origin: ["SCShareableContent", "new"] }), null),
  "captureImageWithFilter:configuration:completionHandler:": (...args) =>
    complete(args.at(-1), object(), null),
  "windows": () => boxed([object({ origin: ["SCWindow", "new"] })]),
  "windowID": () => ID,
  "processIdentifier": () => PID,
  "windowNumberAtPoint:belowWindowWithWindowNumber:": () => ID,
});

const desktop = await openDesktop();
const [window] = desktop.windows();
assert.deepEqual([window.id, window.pid, window.title, window.bounds], [ID, PID, "Title", bounds]);
assert.deepEqual([desktop.windowAt(point), await desktop.keyboardWindow()], [ID, ID]);
assert.equal((await desktop.capture(window)).width, 60);
assert.ok(desktop.secureInput());

const [, found] = await desktop.elementsAt(window, point);
assert.equal(found, await desktop.focusedElement(window));
const { role, name } = await found.read();
assert.deepEqual([role, name, found.pid, await found.bounds()], ["textfield", "Name", PID, bounds]);
assert.deepEqual(await found.caret(2), { at: 3, length: 3, selected: 0, before: "bc" });
assert.deepEqual(await desktop.find(window, "secure"), []);
field.attributes.AXValue = 1;
const done = [found.press(), found.focus(), found.moveCaret(1), found.insert("a")];
assert.ok((await Promise.all([...done, found.setValue("2")])).every(Boolean));

const restore = await desktop.rememberUser();
desktop.takeKeys({ escape: true, controlEscape: true });
desktop.post({ kind: "click", point, button: "left", count: 1 });
for (const phase of ["start", "end"]) desktop.post({ kind: "drag", point, phase });
desktop.post({ kind: "scroll", point, down: 1, right: 0 }, window);
desktop.post({ kind: "keys", chord: { modifiers: ["meta"], key: "d" } }, window);
desktop.post({ kind: "keys", chord: { modifiers: [], key: "s" } });
assert.deepEqual(posted, [2, 2, 1, 1]);
const keyDown = (fields) => taps[0].run(null, 10, object({ fields }), null);
assert.notEqual(keyDown({ 41: Deno.pid }), null);
await desktop.settle(window);
assert.equal(keyDown({ 9: 0x35 }), null);
assert.deepEqual(desktop.userInput(), ["escape"]);
await restore({ pointer: true, focus: true });
desktop.outline([{ bounds, colour: 0xff0000 }]);
desktop.close();
