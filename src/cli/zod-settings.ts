// Import this before any schema. By default zod generates and compiles a parser for each object schema, and most
// schemas are used too rarely to repay that cost.
import { config } from 'zod/v4/core';

config({ jitless: true });
