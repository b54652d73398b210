import { Fragment } from 'react';
import type { Drawing } from '../room.ts';

/** Combines drawings, the bottom layer first. The cursor and `place` come from the last drawing. */
export function combined(parts: Drawing[]): Drawing {
  return {
    ...parts.at(-1),
    element: (
      <>
        {parts.map(({ element }, index) => (
          <Fragment key={index}>{element}</Fragment>
        ))}
      </>
    ),
    patches: () => parts.flatMap((part) => part.patches?.() ?? []),
    targets: parts.flatMap(({ targets = [] }) => targets),
    staleAt: Math.min(...parts.map(({ staleAt = Infinity }) => staleAt)),
  };
}
