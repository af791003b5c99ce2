/**
 * Gives `host` a shadow tree with the styles of xterm.js and shadow.css, and returns the place for
 * xterm.js. Outside one, each change to its own style sheets would restyle the whole page.
 */
export function shadowIn(host: HTMLElement): HTMLElement {
  const template = document.querySelector<HTMLTemplateElement>("#terminal-shadow")!;
  const root = host.attachShadow({ mode: "open" });
  root.append(template.content.cloneNode(true));
  return root.querySelector("div")!;
}
