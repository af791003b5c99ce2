import assert from "node:assert/strict";
import { stageTest } from "../computer/support/stage.ts";
import { eventually } from "../support/waiting.ts";
import { assertAccessible } from "./axe.ts";
import { openWindow } from "./browser.ts";

stageTest("computer use in the window", {}, async (stage, t) => {
  const { world, owner } = stage;
  const [form, driver] = await Promise.all([stage.form("form"), stage.agent()]);
  const { window, Delete } = await driver.open("form");
  owner.close();
  await eventually(async () => !(await world.json(["daemon", "status"])).window);
  const ui = await openWindow(world);
  const { page } = ui;
  await page.locator(".agent-row").click();
  const statuses = () => page.locator(".status.driving").count();

  await t.step("a driving agent has the face, the word and a preview", async () => {
    await driver.call("screenshot", { window });
    await ui.button("Screen preview").click();
    await eventually(() =>
      page.locator(".large-preview canvas").evaluate((canvas) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)
      )
    );
    assert.deepEqual([await statuses(), await page.locator(".blob.driving").count()], [2, 2]);
    await assertAccessible(ui);
  });

  await t.step("a sheet shows its crop, and the picture does not move the button", async () => {
    const clicked = driver.call("click", { element: Delete });
    await page.locator(".request-card").click();
    const picture = page.locator(".sheet img");
    await picture.evaluate((image) => image.decode());
    await assertAccessible(ui);
    const before = await page.locator(".grant").boundingBox();
    await picture.evaluate((image) => image.remove());
    assert.deepEqual(await page.locator(".grant").boundingBox(), before);
    await page.locator(".grant[aria-disabled=false]").click();
    await clicked;
    await eventually(() => form.count("clicked", "Delete"));
  });

  await t.step("its card in the Pond view shows the frame too", async () => {
    await driver.call("screenshot", { window });
    await ui.chord("O");
    await page.locator(".card", { hasText: "Driving" }).locator(".screen-preview").waitFor();
    await assertAccessible(ui);
    await page.locator(".card").click();
  });

  await t.step("Stop driving ends the burst, and the frame goes with it", async () => {
    await driver.call("screenshot", { window });
    await ui.button("Stop driving").click();
    await ui.button("Stop").waitFor();
    assert.deepEqual([await statuses(), await page.locator(".screen-preview").count()], [0, 0]);
  });

  await t.step("the setting goes off at once, and on only by a guarded click", async () => {
    const setting = (checked) => page.getByRole("switch", { name: "Computer use", checked });
    await ui.chord("Comma");
    await setting(true).click();
    await setting(false).click();
    await page.locator(".sheet").waitFor();
    await page.keyboard.press("Enter");
    await setting(false).click();
    assert.deepEqual(ui.sent("settings.computerUse"), [{ enabled: false }]);
    assert.match(await ui.grant("Turn on computer use"), /start or resume/);
    await setting(true).waitFor();
  });
});
