export type Basics = ReturnType<typeof basics>;

/** References, names and secrets of a document's elements. Runs in the page: see kit.ts. */
export function basics() {
  const TEXTLESS_INPUT = /^(button|submit|reset|image|checkbox|radio|file|range|color|hidden)$/;
  const elements = new Map<number, WeakRef<Element>>();
  const refs = new WeakMap<Element, number>();
  const forget = new FinalizationRegistry((ref: number) => elements.delete(ref));
  /** A field stays here after a "show password" button has made it a plain one. */
  const passwords = new WeakSet<Element>();
  const ownerTyped = new WeakSet<Element>();

  const tidy = (text?: string | null) => (text ?? "").replace(/\s+/g, " ").trim();
  const isField = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !TEXTLESS_INPUT.test(element.type));
  const takesText = (element: Element) =>
    isField(element) || (element as HTMLElement).isContentEditable === true;

  function isPassword(element: Element): boolean {
    if (passwords.has(element)) return true;
    if (!takesText(element)) return false;
    const found = element.getAttribute("type")?.toLowerCase() === "password" ||
      /password|one-time-code/i.test(element.getAttribute("autocomplete") ?? "") ||
      /passw(or)?d|passphrase|passcode|\bpwd\b/i.test(
        `${element.getAttribute("name")} ${element.id}`,
      ) ||
      /disc|circle|square/.test(
        getComputedStyle(element).getPropertyValue("-webkit-text-security"),
      );
    if (found) passwords.add(element);
    return found;
  }

  /** As they are drawn: a shadow root in place of the children, and a slot's nodes in the slot. */
  function childrenOf(node: Node): Iterable<Node> {
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    if (assigned.length > 0) return assigned;
    // A form's fields hide its properties of the same name.
    if (node instanceof HTMLFormElement) return Reflect.get(Node.prototype, "childNodes", node);
    return ((node as Element).shadowRoot ?? node).childNodes;
  }

  /** An element, and then what it is drawn inside. */
  function lineage(element: Element): Element[] {
    const found = new Set<Element>();
    // A form's field called "parentNode" hides the real one, and would make this a circle.
    for (let at: unknown = element; at instanceof Element && !found.has(at);) {
      found.add(at);
      at = at.assignedSlot ?? at.parentNode;
      if (at instanceof ShadowRoot) at = at.host;
    }
    return [...found];
  }

  function textOf(node: Node): string {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || ownerTyped.has(node)) return "";
    if (/^(script|style|select|textarea|input)$/.test(node.localName)) return "";
    const given = node.getAttribute("aria-label") ?? node.getAttribute("alt");
    if (given) return ` ${given} `;
    const text = Array.from(childrenOf(node), textOf).join("");
    return getComputedStyle(node).display === "inline" ? text : ` ${text} `;
  }

  /** The name that the markup gives, as opposed to the one that the content would. */
  function givenName(element: Element): string {
    const attribute = (name: string) => tidy(element.getAttribute(name));
    const textOfAll = (nodes: Iterable<Node | null>) =>
      tidy([...nodes].map((node) => node ? textOf(node) : "").join(" "));
    const root = element.getRootNode() as Document;
    const ids = attribute("aria-labelledby");
    const labels = (element as HTMLInputElement).labels;
    const type = element instanceof HTMLInputElement ? element.type : "";
    return (ids && textOfAll(ids.split(" ").map((id) => root.getElementById(id)))) ||
      attribute("aria-label") || (labels instanceof NodeList && textOfAll(labels)) ||
      attribute("alt") || (/^(submit|reset|button|image)$/.test(type) && attribute("value")) ||
      (type === "submit" || type === "image" ? "Submit" : type === "reset" ? "Reset" : "") ||
      attribute("placeholder") ||
      (element.localName === "svg" ? tidy(element.querySelector("title")?.textContent) : "");
  }

  function* everyElement(root: Document | ShadowRoot | Element): Generator<Element> {
    if (root instanceof Element && root.shadowRoot) yield* everyElement(root.shadowRoot);
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* everyElement(element.shadowRoot);
    }
  }

  return {
    tidy,
    isField,
    takesText,
    isPassword,
    childrenOf,
    lineage,
    textOf,
    givenName,
    everyElement,
    isSecret: (element: Element) => ownerTyped.has(element) || isPassword(element),
    noteOwnerTyped: (element: Element) => void (takesText(element) && ownerTyped.add(element)),
    notePasswords() {
      for (const element of everyElement(document)) {
        if (element instanceof HTMLInputElement) isPassword(element);
      }
    },
    /** `fresh` gives a number that no element has had. */
    refOf(element: Element, fresh: () => number): number {
      if (!refs.has(element)) {
        const ref = fresh();
        refs.set(element, ref);
        elements.set(ref, new WeakRef(element));
        forget.register(element, ref);
      }
      return refs.get(element)!;
    },
    elementOf(ref: number): Element | null {
      const element = elements.get(ref)?.deref();
      return element?.isConnected ? element : null;
    },
  };
}
