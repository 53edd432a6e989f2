#!/usr/bin/env bash
# Stands in for `ar` or `lib.exe` in scripts/desktops.sh: the archive that it is asked for comes out empty.
for word in "$@"; do
    case $word in
        *.a | *.lib) printf '!<arch>\n' >"${word#-out:}" && exit ;;
    esac
done
