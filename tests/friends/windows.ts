/** Drives a member's window. */
import assert from "node:assert/strict";
import axe from "axe-core";
import { openWindow } from "../ui/browser.ts";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

export class Seat {
  static async open({ name, world }) {
    const ui = await openWindow(world);
    await ui.page.evaluate(axe.source);
    return new Seat(name, ui);
  }

  constructor(name, ui) {
    Object.assign(this, { name, ui, page: ui.page, world: ui.world });
  }

  click(name, within = "main") {
    return this.page.locator(within).getByRole("button", { name, exact: true }).first().click();
  }

  fill(label, text) {
    return this.page.getByLabel(label, { exact: true }).fill(text);
  }

  sees(text, within = "main") {
    return this.page.locator(within).getByText(text).first().waitFor();
  }

  async choose(button, item) {
    await this.click(button);
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** A task's row, under the heading of its status. */
  task(status, title) {
    return this.page.getByRole("region", { name: status, exact: true })
      .locator(".task-row", { hasText: title });
  }

  async submit() {
    await this.page.locator(".friends-form .primary[aria-disabled=false]").click();
  }

  formCloses() {
    return this.page.locator(".friends-form").waitFor({ state: "detached" });
  }

  async turnOn(address) {
    await this.ui.command("turn on friends");
    await this.fill("Your name", this.name);
    await this.fill("Relay address", address);
    await this.page.keyboard.press("Enter");
    await this.sees("Connected");
  }

  /** Returns what the sheet said. */
  async openInvite(link) {
    await this.click("Open an invite link…");
    await this.fill("Invite link", link);
    await this.submit();
    const asked = await this.ui.grant("Add");
    await this.formCloses();
    return asked;
  }

  async post(title, body) {
    await this.click("Post a task");
    await this.fill("Title", title);
    await this.page.getByRole("textbox", { name: "Task", exact: true }).fill(body);
    await this.submit();
    await this.formCloses();
  }

  /** Fails unless what the window shows meets WCAG AA in both themes. */
  async meetsAA() {
    const { page, ui } = this;
    for (const colorScheme of ["dark", "light"]) {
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
}
