#!/bin/sh
# Run in new user, network and mount namespaces. Adds a second machine at 192.0.2.2, and servers on both that write
# what reaches them to the file $1. Prints a line when they are ready, and ends when its input does.
set -eu
hits=$1 servers=$(dirname "$0")/servers.py
mkfifo "$hits.ready" "$hits.linked"
exec 3<&0
ip link set lo up
unshare --net sh -ec '
  echo >"$3.ready"; read -r _ <"$3.linked"
  ip address add 192.0.2.2/24 dev far; ip address add 2001:db8::2/64 dev far nodad; ip link set far up
  exec "$1" "$2" "$3" far >"$3.ready"' sh "$PYTHON" "$servers" "$hits" <&3 &
far=$!
read -r _ <"$hits.ready"
ip link add near type veth peer name far netns $far
ip address add 192.0.2.1/24 dev near
ip address add 2001:db8::1/64 dev near nodad
ip link set near up
echo >"$hits.linked"
read -r _ <"$hits.ready"
echo "nameserver 127.0.0.53" >"$hits.resolver"
mount --bind "$hits.resolver" /etc/resolv.conf
exec "$PYTHON" "$servers" "$hits" "near $far"
