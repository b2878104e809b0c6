import "./styles/base.css";
import "./styles/widgets.css";
import "./styles/home.css";
import "./styles/setup.css";
import "./styles/fight.css";
import "./styles/stage.css";
import { render } from "preact";
import { App } from "./app/app.tsx";
import { resumePlaying } from "./app/player.ts";
import { keepViewing } from "./app/viewer.ts";

void keepViewing();
void resumePlaying();
render(<App />, document.body);
