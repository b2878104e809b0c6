/** Placeholders for content that is loading, empty or failed. */

import type { ComponentChildren } from "preact";
import { sentenceOf } from "../app/errors.ts";
import type { Query } from "../app/query.ts";
import { links } from "../app/route.ts";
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

export function QueryResult<T>({
  query,
  children,
}: {
  query: Query<T>;
  children(data: T): ComponentChildren;
}) {
  if (query.error) return <Empty icon="warning">{sentenceOf(query.error)}</Empty>;
  return query.data === undefined ? <Loading /> : children(query.data);
}
