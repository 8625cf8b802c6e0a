#!/bin/sh
# While this folder leads dpkg's PATH, a new package's services are neither started nor enabled.
# The other files here are links to this one. Each stands in for a tool that packages call.
#
# The services end up as in a package that was built with --no-enable, so an upgrade leaves them off.
# Nothing here disables a service that is enabled already.
tool=${0##*/}
PATH=${PATH#*:}
case $tool:${1-}:${2-} in
  stand_in.sh:* | invoke-rc.d:* | deb-systemd-invoke:*) exit 0 ;;
  update-rc.d:*:defaults) exec "$tool" "$1" defaults-disabled ;;
  deb-systemd-helper:enable:*) shift && exec "$tool" update-state "$@" ;;
  *) exec "$tool" "$@" ;;
esac
