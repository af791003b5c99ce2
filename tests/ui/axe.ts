import assert from "node:assert/strict";
import axe from "axe-core";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** Asserts that what the window shows now meets WCAG AA in both themes. */
export async function assertAccessible(ui) {
  const { page } = ui;
  if (!await page.evaluate("'axe' in globalThis")) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await ui.flush();
    const { violations } = await page.evaluate((runOnly) => axe.run({ runOnly }), WCAG_AA);
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${colorScheme} ${id} ${node.target}: ${node.failureSummary}`)
    );
    assert.deepEqual(found, []);
  }
}
