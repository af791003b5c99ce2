import { loadAddon } from "./load.ts";

export default { native: loadAddon<unknown>("pty") };
