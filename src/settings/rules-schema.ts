import * as z from 'zod';
import { section } from './forgiving.ts';

const patterns = z.array(z.string().trim().min(1), 'expected a list, such as ["npm test *"]').default([]);

export const rulesSchema = section({
  allow: patterns.describe('Patterns of commands that run unasked, such as `npm test *`.'),
  deny: patterns.describe('Patterns of commands that are denied in every tier but `full`, such as `git push *`.'),
}).prefault({});
