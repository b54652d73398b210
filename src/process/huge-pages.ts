const megabyte = 2 ** 20;
const settings = { hugetlb: 1, arena_max: 1, top_pad: 4 * megabyte, mmap_threshold: 32 * megabyte };

/**
 * The environment for a Node process that spawns many others. On each fork, Linux copies the page table entries of the
 * whole `malloc` heap. These settings make glibc keep one heap of huge pages, which needs few entries. Other systems
 * ignore them.
 */
export const hugePages = {
  GLIBC_TUNABLES: Object.entries(settings)
    .map(([name, value]) => `glibc.malloc.${name}=${value}`)
    .join(':'),
};
