// Import this before any schema. zod would write and compile a parser for each object schema, and most are used too
// few times to repay that.
import { config } from 'zod/v4/core';

config({ jitless: true });
