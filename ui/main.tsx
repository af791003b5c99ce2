import { render } from "preact";
import { listenForKeys } from "./actions/keyboard.ts";
import { App } from "./app.tsx";
import { FEATURES } from "./features.ts";
import { confinePage } from "./link/confine_page.ts";
import { followAppearance } from "./model/appearance.ts";
import { followAttention } from "./model/attention.ts";
import { followNavigation } from "./model/navigation.ts";
import { features } from "./model/registry.ts";
import { connect } from "./model/state.ts";
import { attemptUnasked } from "./model/toasts.ts";
import { keepUnstarted } from "./new_agent/keep_unstarted.ts";
import { followHeldKeys } from "./parts/held_keys.ts";
import { followLateKeys } from "./terminal/late_keys.ts";
import { followTerminals } from "./terminal/pool.ts";

followHeldKeys();
followLateKeys();
confinePage();
features.push(...FEATURES);
connect(() => {
  const starts = [
    followAppearance,
    followNavigation,
    followAttention,
    followTerminals,
    () => attemptUnasked(keepUnstarted()),
    ...features.map((feature) => () => feature.start?.()),
    listenForKeys,
  ];
  // A fault in one must not keep the others from starting.
  for (const start of starts) Promise.try(start).catch(reportError);
});
render(<App />, document.getElementById("app")!);
