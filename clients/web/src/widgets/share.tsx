import { useState } from "preact/hooks";
import { absolute } from "../app/route.ts";
import { Icon } from "../art/icon.tsx";

const COPIED_MS = 2000;

/** Copies a link or, where the browser gives no clipboard (as over plain HTTP), shows it. */
export function Share({ link }: { link: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(absolute(link));
      setCopied(true);
      setTimeout(() => setCopied(false), COPIED_MS);
    } catch {
      prompt("Copy this link", absolute(link));
    }
  };
  return (
    <button type="button" class="button small share" onClick={copy}>
      <Icon name={copied ? "check" : "link"} /> <span>{copied ? "Copied" : "Copy link"}</span>
    </button>
  );
}
