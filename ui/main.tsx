import { render } from "preact";
import { listenForKeys } from "./actions/keyboard.ts";
import { App } from "./app.tsx";
import { followTaskNews } from "./friends/task_news.ts";
import { followTasks } from "./friends/tasks.ts";
import { confinePage } from "./link/confine_page.ts";
import { followAppearance } from "./model/appearance.ts";
import { followAttention } from "./model/attention.ts";
import { followNavigation } from "./model/navigation.ts";
import { connect } from "./model/state.ts";
import { followMarks } from "./ship/refresh.ts";
import { followTerminals } from "./terminal/pool.ts";

confinePage();
render(<App />, document.getElementById("app")!);
connect(() => {
  followAppearance();
  followNavigation();
  followAttention();
  followMarks();
  followTerminals();
  followTasks();
  followTaskNews();
  listenForKeys();
});
