import { limits } from '../protocol/limits.ts';
import type { Mask } from './mask.ts';
import { safeLine, safeText } from './safe-text.ts';
import { cutToWidth } from './width.ts';

export function titleFrom(text: string, mask: Mask): string {
  return cutToWidth(safeLine(mask(safeText(text.trim().slice(0, 1000)))), limits.titleColumns);
}
