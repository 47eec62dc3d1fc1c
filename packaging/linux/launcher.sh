#!/bin/sh
# Serves as both cartstudio and cartstudio-batch, wherever the folder is.
self=$(readlink -f "$0")
exec "${self%/*}/bin/python3.11" "${self%/*}/entry.py" "${self##*/}" "$@"
