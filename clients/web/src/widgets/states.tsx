/** What stands in for content that is late, absent or refused. */

import type { ComponentChildren } from "preact";
import type { Asked } from "../app/asked.ts";
import { links } from "../app/route.ts";
import { sentenceOf } from "../app/trouble.ts";
import { Beast } from "../art/beast.tsx";
import { Icon, type IconName } from "../art/icon.tsx";
import { PALETTES } from "../art/parts.tsx";

export function Loading({ children = "Loading" }: { children?: ComponentChildren }) {
  return (
    <p class="state" role="status">
      <span class="spinner" /> {children}…
    </p>
  );
}

export function Empty({ icon, children }: { icon: IconName; children: ComponentChildren }) {
  return (
    <p class="state">
      <Icon name={icon} /> <span>{children}</span>
    </p>
  );
}

export function Failed({ title, error }: { title: string; error: unknown }) {
  return (
    <section class="failed">
      <Beast kind="wisp" palette={PALETTES.dusk} />
      <h1>{title}</h1>
      <p>{sentenceOf(error)}</p>
      <a class="button primary" href={links.home}>
        Back to the fights
      </a>
    </section>
  );
}

export function Awaited<T>({
  asked,
  children,
}: {
  asked: Asked<T>;
  children(answer: T): ComponentChildren;
}) {
  if (asked.error) return <Empty icon="warning">{sentenceOf(asked.error)}</Empty>;
  return asked.answer === undefined ? <Loading /> : children(asked.answer);
}
