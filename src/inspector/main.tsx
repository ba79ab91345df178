import { render } from "preact";
import { App } from "./app/app.js";
import { applyTheme } from "./app/theme.js";

applyTheme();
render(<App />, document.body);
