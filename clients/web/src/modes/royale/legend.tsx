import { Icon } from "../../art/icon.tsx";
import { Legend, type Meaning } from "../../widgets/legend.tsx";
import { titled } from "../../widgets/words.ts";
import { type Board, itemIn } from "./apply.ts";
import { itemInWords, signOf } from "./words.ts";

const POINTS: Meaning[] = [
  [<Icon name="spark" />, "TP:", "Turn points, which items cost."],
  [<Icon name="boot" />, "MP:", "Movement points, one for each step."],
];

interface Props {
  title: string;
  names: string[];
  from: Pick<Board, "items">;
  open?: boolean;
}

export function Items({ names, from, ...legend }: Props) {
  const items = names.map((name): Meaning => {
    const item = itemIn(from, name);
    const { icon, colour } = signOf(item);
    return [
      <span style={{ color: colour }}>
        <Icon name={icon} />
      </span>,
      `${titled(name)}, ${item.cost} TP:`,
      itemInWords(item),
    ];
  });
  return <Legend {...legend} meanings={[...items, ...POINTS]} />;
}
