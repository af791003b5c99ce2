/** `pond://` links, which AppKit gives to the application's delegate. Not yet run on macOS. */
import { classNamed, type Id, type Method, pooled, replaceMethod, send } from "./objc.ts";

/** NSApplicationDelegate's method for links. `receive` gets an NSArray of NSURL. */
export function linksMethod(receive: (urls: Id) => void): Method {
  return {
    name: "application:openURLs:",
    types: "v@:@@",
    callback: new Deno.UnsafeCallback(
      { parameters: ["pointer", "pointer", "pointer", "pointer"], result: "void" },
      (_self, _selector, _application, urls) => pooled(() => receive(urls)),
    ),
  };
}

/**
 * While the window is open, macOS sends links to it. Anything can send one, so it must not reach
 * the daemon as the owner's word: a second instance of Pond.app takes it to `pond open`.
 */
export function passLinksToNewEntry(): void {
  const method = linksMethod((urls) => {
    const configuration = send(classNamed("NSWorkspaceOpenConfiguration"), "configuration");
    send(configuration, "setCreatesNewApplicationInstance:", true);
    send(configuration, "setActivates:", false);
    send(
      send(classNamed("NSWorkspace"), "sharedWorkspace"),
      "openURLs:withApplicationAtURL:configuration:completionHandler:",
      urls,
      send(send(classNamed("NSBundle"), "mainBundle"), "bundleURL"),
      configuration,
      null,
    );
  });
  // The webview's event loop owns the delegate, whose own method for links drops them.
  const delegate = send(send(classNamed("NSApplication"), "sharedApplication"), "delegate");
  replaceMethod(delegate, method);
}
