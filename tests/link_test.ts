import assert from "node:assert/strict";
import { worldTest } from "./support/world.ts";

worldTest("a clicked link that fails opens the window, which says why each time", async (world) => {
  await world.startOwnedDaemon();
  const click = () => world.failure(["open", "--in-window", "pond://invite#nonsense"]);
  const [owner, { message }] = await Promise.all([world.nextWindow(), click()]);
  const notice = () => owner.state.notices.find(({ id }) => id.startsWith("link"));
  assert.equal((await owner.until(notice)).text, `The invite link did not open. ${message}`);

  await owner.call("notice.dismiss", { id: notice().id });
  await owner.until(() => !notice());
  await click();
  await owner.until(notice);
});
