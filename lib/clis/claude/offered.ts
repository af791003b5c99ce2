/** What `pond new` can complete, so this loads nothing. Each model is an alias for its latest. */
export const OFFERED = {
  id: "claude",
  models: ["fable", "opus", "sonnet", "haiku"],
  efforts: ["low", "medium", "high", "xhigh", "max"],
};
