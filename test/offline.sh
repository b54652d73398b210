#!/bin/sh
# Runs a command in a network namespace that has only loopback, where the system allows one,
# so that the real agent CLIs under test can reach nothing but the scripted model.
PATH=$PATH:/usr/sbin:/sbin
for flags in -n -rn; do
  if unshare $flags ip link set lo up 2>/dev/null; then
    exec unshare $flags sh -c 'ip link set lo up && exec "$@"' offline "$@"
  fi
done
echo 'No network namespace is available here: running with the network as it is.' >&2
exec "$@"
