import type { Language } from "../payload/language";
import { tokenize } from "./tokens";

/** A statement in its syntax colours, for panels and tooltips. */
export function Highlighted({ text, language }: { text: string; language: Language }) {
  let done = 0;
  const parts = tokenize(text, language).flatMap(({ start, text: word, colour }) => {
    const space = text.slice(done, start);
    done = start + word.length;
    return [
      space,
      <span key={start} class={`syntax-${colour}`}>
        {word}
      </span>,
    ];
  });
  return <code>{parts}</code>;
}
