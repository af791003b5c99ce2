import assert from "node:assert/strict";
import axe from "axe-core";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** Asserts that what the window shows now meets WCAG AA in both themes. */
export async function assertAccessible(ui) {
  const { page } = ui;
  if (!await page.evaluate("'axe' in globalThis")) await page.evaluate(`${axe.source}; null`);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    await ui.flush();
    // Describing the elements that pass, and sending them here, would take longer than the check.
    const violations = await page.evaluate(
      async (runOnly) => (await axe.run({ runOnly, resultTypes: ["violations"] })).violations,
      WCAG_AA,
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${colorScheme} ${id} ${node.target}: ${node.failureSummary}`)
    );
    assert.deepEqual(found, []);
  }
}
