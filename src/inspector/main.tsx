import { render } from "preact";
import { App } from "./app/app.js";
import { returnFromProvider } from "./app/provider-sign-in.js";
import { applyTheme } from "./app/theme.js";

applyTheme();
void returnFromProvider().then((failure) => render(<App firstNotice={failure} />, document.body));
