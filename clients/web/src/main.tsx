import "./styles/base.css";
import "./styles/widgets.css";
import "./styles/home.css";
import "./styles/setup.css";
import "./styles/fight.css";
import "./styles/stage.css";
import "./styles/tournament.css";
import { render } from "preact";
import { App } from "./app/app.tsx";
import { showError } from "./app/errors.ts";
import { resumePlaying, signInWith } from "./app/player.ts";
import { linkedToken } from "./app/route.ts";
import { keepScroll } from "./app/scroll.ts";
import { keepViewing } from "./app/viewer.ts";

void keepViewing();
if (!linkedToken.value) resumePlaying().catch(showError);
linkedToken.subscribe((token) => {
  if (!token) return;
  linkedToken.value = undefined;
  signInWith(token).catch(showError);
});
keepScroll();
render(<App />, document.body);
