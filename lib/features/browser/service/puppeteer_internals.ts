/** The only use of what Puppeteer does not publish. Check it when the pinned version changes. */
import type { CDPSession, ElementHandle, Frame, JSHandle } from "puppeteer-core";

interface Realm {
  evaluateHandle(expression: string): Promise<JSHandle>;
  adoptBackendNode(backendNodeId: number): Promise<JSHandle>;
}

function internals(frame: Frame): { _id: string; client: CDPSession; isolatedRealm(): Realm } {
  return frame as never;
}

/** Evaluates in the frame's isolated world, where the page's scripts cannot reach. */
export function evaluateIsolated<T>(frame: Frame, expression: string): Promise<JSHandle<T>> {
  return internals(frame).isolatedRealm().evaluateHandle(expression) as Promise<JSHandle<T>>;
}

/** The same element, as the isolated world of its frame sees it. */
export async function isolated(element: ElementHandle): Promise<ElementHandle> {
  const realm = internals(element.frame).isolatedRealm();
  return await realm.adoptBackendNode(await element.backendNodeId()) as ElementHandle;
}

/** The closed shadow root of an element, which no script can get at. */
export async function closedRootOf(element: ElementHandle): Promise<JSHandle<ShadowRoot> | null> {
  const frame = internals(element.frame);
  const { objectId } = element.remoteObject();
  const { node } = await frame.client.send("DOM.describeNode", { objectId, depth: 0 });
  const root = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === "closed");
  if (!root) return null;
  return await frame.isolatedRealm().adoptBackendNode(root.backendNodeId) as JSHandle<ShadowRoot>;
}

/** The DevTools session that Puppeteer has with a frame's process. */
export function sessionOf(frame: Frame): CDPSession {
  return internals(frame).client;
}

export function idOf(frame: Frame): string {
  return internals(frame)._id;
}
