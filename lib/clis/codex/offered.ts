/** What `pond new` can complete, so this loads nothing. */
export const OFFERED = {
  id: "codex",
  models: ["gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.1-terra", "gpt-6-luna"],
  efforts: ["low", "medium", "high", "xhigh", "max", "ultra"],
};
