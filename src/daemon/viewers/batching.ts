/** Joins the items from one event loop iteration into one call of `send`. */
export function batched<Item>(send: (items: Item[]) => Promise<void>): (item: Item) => Promise<void> {
  let open: { items: Item[]; sent: Promise<void> } | undefined;
  return (item) => {
    if (!open) {
      const items: Item[] = [];
      const sent = new Promise((resolve) => setImmediate(resolve)).then(() => {
        open = undefined;
        return send(items);
      });
      open = { items, sent };
    }
    open.items.push(item);
    return open.sent;
  };
}
