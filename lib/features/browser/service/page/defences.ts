import type { TargetFacts } from "../../input_guard.ts";
import type { Basics } from "./basics.ts";
import type { Roles } from "./roles.ts";

/** Gives the input guard its facts, and holds the page to them. Runs in the page: see kit.ts. */
export function defences(kit: Basics & Roles) {
  const MAX_LABEL_LENGTH = 300;
  /** Plain text longer than this is prose, not a label. */
  const MAX_PLAIN_LENGTH = 80;
  const MAX_LABELS = 40;
  /** How far around a field with no form to look for the button that goes with it. */
  const MAX_LEVELS = 5;

  let shield: { id: number; allowed: Element[]; stopped: "click" | "text" | null } | null = null;
  let masks: Animation[] = [];

  function drawnText(element: Element): string {
    const [before, after] = ["::before", "::after"].map((part) =>
      /^"(.*)"/.exec(getComputedStyle(element, part).content)?.[1] ?? ""
    );
    return `${before} ${Array.from(kit.childrenOf(element), kit.textOf).join("")} ${after}`;
  }

  /** A button inside an editable area counts as editable, and is pressed all the same. */
  function isForText(element: Element): boolean {
    const isPressed = (one: Element) => /^(button|link)$/.test(kit.roleOf(one));
    return kit.isField(element) ||
      (kit.takesText(element) && !kit.lineage(element).some(isPressed));
  }

  function labelsOf(elements: Element[]): string[] {
    const labels = elements.flatMap((element) => [
      kit.givenName(element),
      isForText(element) ? "" : drawnText(element),
      element.getAttribute("title"),
    ]).map((label) => kit.tidy(label).slice(0, MAX_LABEL_LENGTH));
    return [...new Set(labels)].filter(Boolean).slice(0, MAX_LABELS);
  }

  /** The elements that using `target` may set off. */
  function controlsAt(target: Element): Element[] {
    const found = kit.lineage(target).flatMap((element, index, all) => {
      if (element.matches("html, body")) return [];
      if (element instanceof HTMLLabelElement) return [element, element.control ?? element];
      const role = kit.roleOf(element);
      const isPointer = (one?: Element) => one && getComputedStyle(one).cursor === "pointer";
      const isControl = (kit.isControl(role) && role !== "listbox") ||
        element.hasAttribute("onclick") || (isPointer(element) && !isPointer(all[index + 1]));
      const isLabel = index === 0 && kit.tidy(kit.textOf(element)).length <= MAX_PLAIN_LENGTH;
      return isControl || isLabel ? [element] : [];
    });
    const active = target.ariaActiveDescendantElement;
    return active ? [...found, active] : found;
  }

  /** The buttons that Enter in a field may press, by the browser's doing or a script's. */
  function buttonsFor(target: Element): Element[] {
    if (!kit.takesText(target) && !target.matches("input, select")) return [];
    if (kit.roleOf(target) === "button") return [];
    const isButton = (element: Element) => kit.roleOf(element) === "button";
    const { form } = target as HTMLInputElement;
    const submitters = [...kit.everyElement(target.getRootNode() as Document)].filter((element) => {
      const button = element as HTMLButtonElement;
      return form && button.form === form && /^(submit|image)$/.test(button.type);
    });
    if (submitters.length > 0) return submitters;
    return kit.lineage(target).slice(1, MAX_LEVELS + 1).filter((one) => !one.matches("html, body"))
      .flatMap((around) => [...kit.everyElement(around)].filter(isButton));
  }

  /** An arrow or a letter chooses one of these at once, and the page may act on that. */
  function choicesOf(target: Element): string[] {
    if (target instanceof HTMLSelectElement) {
      return Array.from(target.options, ({ label }) => label.slice(0, MAX_LABEL_LENGTH));
    }
    if (!(target instanceof HTMLInputElement) || target.type !== "radio") return [];
    const inputs = (target.getRootNode() as Document).querySelectorAll("input");
    return labelsOf([...inputs].filter((one) => one.type === "radio" && one.name === target.name));
  }

  function stop(event: Event, kind: "click" | "text"): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    shield!.stopped = kind;
  }

  addEventListener("beforeinput", (event) => {
    const target = event.composedPath()[0] as Element;
    // A target that takes no text is the host of a closed shadow root, which could hold anything.
    if (shield && (kit.isPassword(target) || !kit.takesText(target))) stop(event, "text");
  }, true);
  addEventListener("click", (event) => {
    if (!shield || !event.isTrusted) return;
    // The way up from a control that was checked, which may start inside a closed shadow root.
    const checked = shield.allowed.flatMap(kit.lineage);
    const target = event.composedPath()[0] as Element;
    const isInside = kit.lineage(target).some((one) => shield!.allowed.includes(one));
    if (!isInside && !checked.includes(target)) stop(event, "click");
  }, true);

  return {
    factsOf(target: Element): Omit<TargetFacts, "away"> {
      const controls = controlsAt(target);
      const takesText = isForText(target);
      return {
        isPassword: kit.isPassword(target),
        takesText,
        labels: labelsOf(takesText ? controls.filter((one) => one !== target) : controls),
        submitLabels: labelsOf([...(takesText ? [target] : []), ...buttonsFor(target)]),
        choiceLabels: choicesOf(target),
      };
    },
    /** Until it is lowered, no text enters a password field and only `target` can be clicked. */
    raiseShield(id: number, target: Element | null, maySubmit: boolean): void {
      kit.notePasswords();
      const allowed = !target || target.matches("html, body")
        ? []
        : [target, ...controlsAt(target), ...(maySubmit ? buttonsFor(target) : [])];
      // Arrow keys in a group of radio buttons click the next one.
      if (target?.matches("input[type=radio]")) {
        allowed.push(...(target.getRootNode() as Document).querySelectorAll("input[type=radio]"));
      }
      shield = { id, allowed, stopped: null };
    },
    /** Returns what it stopped. */
    lowerShield(id: number): "click" | "text" | null {
      if (shield?.id !== id) return null;
      const { stopped } = shield;
      shield = null;
      return stopped;
    },
    /** Paints over secret fields for a screenshot, without changing the document. */
    mask(isOn: boolean): void {
      for (const mask of masks) mask.cancel();
      masks = !isOn ? [] : [...kit.everyElement(document)].filter(kit.isSecret).map((field) => {
        const grey = { filter: "contrast(0)", backgroundColor: "gray" };
        return field.animate([grey, grey], { duration: Infinity });
      });
    },
  };
}
