const megabyte = 2 ** 20;
const settings = { hugetlb: 1, arena_max: 1, top_pad: 4 * megabyte, mmap_threshold: 32 * megabyte };

/**
 * The environment for a Node process that starts many others. For each start, Linux copies a record of every page that
 * the process has from `malloc`. This makes glibc keep one heap of huge pages, so there are few. Other systems ignore it.
 */
export const hugePages = {
  GLIBC_TUNABLES: Object.entries(settings)
    .map(([name, value]) => `glibc.malloc.${name}=${value}`)
    .join(':'),
};
