import { createHash } from 'node:crypto';

export type Dice = ReturnType<typeof diceFor>;

/** Seeded random choices. Each actor has its own sequence, so the other actors' timing does not change it. */
export function diceFor(seed: number, actor: string) {
  let rolls = 0;
  const roll = () => createHash('sha256').update(`${seed} ${actor} ${rolls++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number) => Math.floor(roll() * limit);
  return {
    below,
    chance: (share: number) => roll() < share,
    pick: <Item>(items: Item[]): Item | undefined => items[below(items.length)],
    shuffled: <Item>(items: Item[]): Item[] =>
      items
        .map((item) => ({ item, place: roll() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
