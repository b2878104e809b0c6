import { Legend, type Meaning } from "../../widgets/legend.tsx";
import { spaced, titled } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import type { Arena } from "./apply.ts";
import { BuffSign, ElementBadge } from "./art.tsx";
import { buffsIn, effectOf, elementsIn } from "./rules.ts";

export function Signs({ catalog }: Pick<StageProps<Arena>, "catalog">) {
  const elements = Object.entries(elementsIn(catalog)).map(
    ([strong, weak]): Meaning => [
      <ElementBadge element={strong} />,
      titled(strong),
      `beats ${weak.map(spaced).join(" and ") || "nothing"}`,
    ],
  );
  const buffs = Object.keys(buffsIn(catalog)).map(
    (buff): Meaning => [
      <span class="chip">
        <BuffSign buff={buff} />
      </span>,
      titled(buff),
      effectOf(catalog, buff),
    ],
  );
  return <Legend title="Elements and buffs" meanings={[...elements, ...buffs]} />;
}
