import * as z from 'zod';
import { section } from './forgiving.ts';
import { parsePattern } from './rule-pattern.ts';

const pattern = z
  .string()
  .trim()
  .min(1)
  .superRefine((text, context) => {
    const parsed = parsePattern(text);
    if (text !== '' && typeof parsed === 'string')
      context.addIssue({ code: 'custom', message: `the pattern ${JSON.stringify(text)} ${parsed}` });
  });

const patterns = z.array(pattern, 'expected a list, such as ["npm test *"]').default([]);

export const rulesSchema = section({
  allow: patterns.describe('Patterns of commands that seats may run without asking, such as `npm test *`.'),
  deny: patterns.describe('Patterns of commands that are denied in every tier except `full`, such as `git push *`.'),
}).prefault({});
