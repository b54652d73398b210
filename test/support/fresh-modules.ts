// Runs before each file in a worker that rooms share. A room sets these for its whole process.
import { speak } from '../../src/text/words.ts';
import { rebind } from '../../src/tui/input/key-table.ts';

speak('en');
rebind({ actions: new Map(), rebound: new Map() });
