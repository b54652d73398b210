import { Fragment } from 'react';
import type { Drawing } from '../room.ts';

/** Several drawings as one, the lowest first. The cursor and the place are those of the last. */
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
