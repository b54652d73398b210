import { Refusal } from '../protocol/refusal.ts';
import type { ScreenResults } from '../protocol/screen-requests.ts';
import { isPerson, type Caller } from '../core/caller.ts';
import { feedScreen } from './viewers/screen-feed.ts';
import type { Supervisor } from './supervisor.ts';
import type { Handlers, Peer } from './peer.ts';

/** Whoever types into a CLI's own screen answers its prompts, and a screen can show what a transcript would mask. */
function personOn({ caller }: Peer): Caller {
  if (isPerson(caller)) return caller;
  throw new Refusal('user_approval_required', "Only the person may open a program's screen, or type into one.", {
    next: 'Have them do it in the control room.',
  });
}

export function screenHandlers({ screens, takeOver, bosses }: Supervisor): Pick<Handlers, keyof ScreenResults> {
  return {
    take_over: (request, peer) => takeOver.open(personOn(peer), request),
    async hand_back({ screen_id }, peer) {
      personOn(peer);
      await takeOver.handBack(screen_id);
      return null;
    },
    open_boss: (request, peer) => bosses.open(personOn(peer), request),
    view_screen(request, peer) {
      const viewer = personOn(peer);
      const screen = screens.find(request.screen_id);
      screen.fit(viewer, request.size);
      peer.setFeed(
        `screen ${request.screen_id}`,
        feedScreen(screen, request, (update) => peer.notify('screen', update)),
      );
      return null;
    },
    leave_screen({ screen_id }, peer) {
      peer.setFeed(`screen ${screen_id}`);
      return null;
    },
    type(request, peer) {
      screens.type(personOn(peer), request);
      return null;
    },
  };
}
