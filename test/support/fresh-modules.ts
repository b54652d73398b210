// A control room sets the language and the key bindings for its whole process. Test files share a worker, so this
// script resets both before each file.
import { speak } from '../../src/text/words.ts';
import { rebind } from '../../src/tui/input/key-table.ts';

speak('en');
rebind({ actions: new Map(), rebound: new Map() });
