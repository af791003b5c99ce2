import type { Basics } from "./basics.ts";

export type Roles = ReturnType<typeof roles>;

/** An element's ARIA role and states. Runs in the page: see kit.ts. */
export function roles(kit: Basics) {
  const pairs = (text: string) =>
    new Map(text.split(/\s+/).map((pair) => pair.split(":") as [string, string]));
  const BY_TAG = pairs(
    `button:button summary:button textarea:textbox option:option nav:navigation main:main
    aside:complementary header:banner footer:contentinfo form:form search:search dialog:dialog
    article:article fieldset:group details:group ul:list ol:list menu:list li:listitem table:table
    tr:row td:cell th:cell img:img svg:img canvas:canvas video:video audio:audio iframe:iframe
    frame:iframe progress:progressbar meter:meter output:status blockquote:blockquote pre:code
    del:deletion h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading`,
  );
  const BY_TYPE = pairs(
    `button:button submit:button reset:button image:button file:button checkbox:checkbox
    radio:radio range:slider number:spinbutton search:searchbox`,
  );
  const CONTROL =
    /^(button|link|textbox|searchbox|combobox|listbox|option|checkbox|radio|switch|slider|spinbutton|tab|treeitem|menuitem\w*)$/;
  const ARIA_STATES = ["checked", "pressed", "selected", "expanded", "current", "invalid", "busy"];

  /** Empty for an element that only groups or styles. */
  function roleOf(element: Element): string {
    const tag = element.localName;
    const given = /^[a-z]{2,20}\b/.exec(element.getAttribute("role") ?? "")?.[0];
    if (given && BY_TAG.get(tag) !== "iframe") {
      const isPlain = /^(none|presentation|generic|paragraph|rowgroup)$/.test(given);
      if (!isPlain) return /^(gridcell|(column|row)header)$/.test(given) ? "cell" : given;
      if (!element.matches("a[href], button, input, select, textarea")) return "";
    }
    if (element instanceof HTMLInputElement) return BY_TYPE.get(element.type) ?? "textbox";
    if (element instanceof HTMLSelectElement) return element.multiple ? "listbox" : "combobox";
    if (tag === "a") return element.hasAttribute("href") ? "link" : "";
    if (/^(|true|plaintext-only)$/.test(element.getAttribute("contenteditable") ?? "-")) {
      return "textbox";
    }
    if (tag === "header" || tag === "footer") {
      if (element.closest("article, aside, main, nav, section")) return "";
    }
    return BY_TAG.get(tag) ?? "";
  }

  function isDisabled(element: Element): boolean {
    return element.matches(":disabled") || element.closest("[aria-disabled=true]") !== null;
  }

  function statesOf(element: Element): string[] {
    const states = ARIA_STATES.flatMap((name) => {
      const value = element.getAttribute(`aria-${name}`);
      if (value === "false" && name === "expanded") return "collapsed";
      return value === "mixed" ? "mixed" : value && value !== "false" ? name : [];
    });
    if (element instanceof HTMLInputElement) {
      if (element.indeterminate) states.push("mixed");
      else if (element.checked) states.push("checked");
      if (/^(file|color|date|time|datetime-local|month|week)$/.test(element.type)) {
        states.push(element.type);
      }
    }
    if (element.localName === "summary") {
      states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
    }
    if (kit.isField(element)) {
      if (element.required) states.push("required");
      if (element.readOnly) states.push("readonly");
      if (element.matches(":user-invalid")) states.push("invalid");
    }
    if (isDisabled(element)) states.push("disabled");
    if (element.matches(":focus")) states.push("focused");
    return [...new Set(states)];
  }

  return { roleOf, statesOf, isDisabled, isControl: (role: string) => CONTROL.test(role) };
}
