/** Drives a member's window. */
import { openWindow } from "../ui/browser.ts";

export class Seat {
  static async open({ name, world }) {
    return new Seat(name, await openWindow(world));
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
}
