/** About a command line, the Pond folder and the start of a service. */
import { catalogue, failed, usage } from "../base/refusal.ts";
import { TROUBLES } from "../base/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...TROUBLES,
  "bad-usage": usage("See `pond --help`."),
  "bad-argument": usage("Correct it and try again."),
  "internal": failed(
    "Pond hit a fault of its own. Please report it with ptyd.log from its folder.",
  ),
  "no-folder": failed("That folder does not exist. Check the path."),
  "home-unusable": failed("Fix that, or set POND_HOME to another folder."),
  "service-lost": failed("One of Pond's services stopped before it answered. Try again."),
});

export type RefusalCode = keyof typeof REFUSALS;
